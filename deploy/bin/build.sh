# shellcheck shell=sh
# Builds a checkout for the launchers: on first use, and when its sources have changed.
# shellcheck disable=SC2154

checkout=$(dirname "$home")
state=$home/target/launcher
modules="export-connector delta-sink
  jepsen-checks/checker jepsen-checks/testbed jepsen-checks/fault-runs jepsen-checks/benchmark"

jar_of() {
  case $1 in
    export-connector) jar=$checkout/$1/target/voltlake-connector.jar ;;
    delta-sink) jar=$checkout/$1/target/voltlake-sink.jar ;;
    */checker) jar=$checkout/$1/target/voltlake-check.jar ;;
    */testbed) jar=$checkout/$1/target/voltlake-testbed.jar ;;
    */fault-runs) jar=$checkout/$1/target/voltlake-faults.jar ;;
    */benchmark) jar=$checkout/$1/target/voltlake-bench.jar ;;
  esac
}

needs_build() {
  jar_of "$1"
  if [ -e "$state/unfinished" ] || [ ! -f "$jar" ] || [ ! -d "$checkout/$1/target/lib" ]; then
    return 0
  fi
  for module in $modules; do
    jar_of "$module"
    # A jar that Maven did not make is kept current by whatever made it, such as an IDE.
    if grep -qs META-INF/maven/ "$jar" && [ -n "$(
      find "$checkout/pom.xml" "$checkout/$module/pom.xml" "$checkout/$module/src/main" -newer "$jar" | head -n 1
    )" ]; then
      return 0
    fi
  done
  return 1
}

build() {
  command -v mvn >/dev/null || fail "this checkout must be built, and mvn is not on the PATH. Install Maven, or use the archive."
  echo "voltlake: building with Maven; its output is in $state/build.log" >&2
  : >"$state/unfinished"
  # Removing first drops libraries that are no longer used, and spares the open jars of a running daemon.
  for module in $modules; do
    jar_of "$module"
    rm -rf "$jar" "$checkout/$module/target/lib"
  done
  if ! (cd "$checkout" && mvn -B -DskipTests -Dmaven.test.skip -pl delta-sink,jepsen-checks/benchmark -am package) \
    </dev/null >"$state/build.log" 2>&1; then
    tail -n 30 "$state/build.log" >&2
    fail "the build failed. It needs a JDK (17 or later) and Maven Central."
  fi
  rm "$state/unfinished"
}

build_if_needed() {
  needs_build "$1" || return 0
  mkdir -p "$state" 2>/dev/null || :
  [ -w "$state" ] || fail "$checkout must be built, and this user cannot write there."
  (
    if command -v flock >/dev/null && ! flock -n 9; then
      echo "voltlake: waiting for another launcher's build" >&2
      flock 9
    fi
    if needs_build "$1"; then
      build
    fi
  ) 9>"$state/lock"
}
