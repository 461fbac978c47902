# shellcheck shell=sh
# Shared by the launchers, which set $home and $failure (their exit code when Java cannot start).
# shellcheck disable=SC2154

chosen="${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}"

fail() {
  echo "$(basename "$0"): $1" >&2
  exit "$failure"
}

find_java() {
  if [ -n "${JAVA_HOME:-}" ]; then
    java=$JAVA_HOME/bin/java
    [ -x "$java" ] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java. Point it at Java 17 or later."
  else
    java=$(command -v java) || fail "java is not on the PATH. Install Java 17 or later, or set JAVA_HOME."
  fi
  # The release file gives the version without the cost of starting a JVM.
  real=$(readlink -f "$java" 2>/dev/null) || real=$java
  release=$(sed -n 's/^JAVA_VERSION="\(1\.\)\{0,1\}\([0-9.]*\).*/\2/p' "${real%/bin/java}/release" 2>/dev/null) || :
  major=${release%%.*}
  [ "${major:-17}" -ge 17 ] || fail "$java is Java $major. Set JAVA_HOME to Java 17 or later."
}

# Sets $classpath and $folder for one program: from the archive's lib/NAME, or a checkout's module.
find_program() {
  case $home in *:*) fail "Java cannot load classes from $home. Move it to a path with no colon." ;; esac
  if [ -d "$home/lib/$1" ]; then
    folder=$home/lib/$1
    classpath="$folder/*"
  elif [ -f "$home/pom.xml" ]; then
    # shellcheck source=deploy/bin/build.sh
    . "$home/bin/build.sh"
    build_if_needed "$2"
    folder=$checkout/$2/target
    jar_of "$2"
    classpath="$jar:$folder/lib/*"
  else
    fail "$home/lib/$1 is missing. Unpack the archive again, and link to this launcher instead of copying it."
  fi
}

# launch HEAP ARGUMENT...: becomes the JVM, so that signals reach it.
launch() {
  heap=-Xmx$1
  collector=-XX:+UseSerialGC
  shift
  case $chosen in *-Xm[sx]* | *RAMPercentage*) heap= ;; esac
  case $chosen in *-XX:+UseG1GC* | *-XX:+UseParallelGC* | *-XX:+UseZGC* | *-XX:+UseShenandoahGC*) collector= ;; esac
  # In the C locale, Java cannot open a file whose name is not ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
    C | POSIX) [ "$(uname)" != Linux ] || export LC_ALL=C.UTF-8 ;;
  esac
  set -f
  # shellcheck disable=SC2086
  exec "$java" $heap $collector \
    -XX:+DisplayVMOutputToStderr -Xlog:disable -Xlog:all=warning:stderr -Dfile.encoding=UTF-8 \
    --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow \
    --add-opens=java.base/sun.nio.ch=ALL-UNNAMED \
    ${JAVA_OPTS:-} -Dvoltlake.home="$home" -cp "$classpath" "$@"
}

leaves_sharing_to_us() {
  case $chosen in *-Xshare* | *Archive* | *AOT*) return 1 ;; esac
}

launch_sink() {
  find_java
  find_program sink delta-sink
  # A commit's code runs about once a second, and by default would be interpreted for minutes. Only
  # the loops over rows repay the optimising compiler, which would take a core from the first backlog.
  JAVA_OPTS="-XX:Tier0InvokeNotifyFreqLog=4 -XX:Tier3InvocationThreshold=48
    -XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=10000
    -XX:Tier4CompileThreshold=150000 -XX:Tier4BackEdgeThreshold=400000
    -XX:MetaspaceSize=96m ${JAVA_OPTS:-}"
  classes=$folder/java-$release.jsa
  if [ "$*" = prepare ]; then
    [ -w "$folder" ] || fail "this user cannot write to $folder. Run prepare as its owner."
    case $folder in *' '*)
      [ "${major:-17}" -ge 25 ] || fail "before Java 25, prepare needs a path with no space. Move $home, or do without."
      ;;
    esac
    set -- "-XX:ArchiveClassesAtExit=$classes" '-Xlog:cds*=error:stderr' io.voltlake.sink.cli.Main "$@"
  elif [ -f "$classes" ] && leaves_sharing_to_us; then
    # The JVM passes over a class archive that is damaged, or older than the jars.
    set -- "-XX:SharedArchiveFile=$classes" -XX:+VerifySharedSpaces '-Xlog:cds*=off:stderr' io.voltlake.sink.cli.Main "$@"
  else
    set -- io.voltlake.sink.cli.Main "$@"
  fi
  launch 256m -XX:+ExitOnOutOfMemoryError "$@"
}

launch_checker() {
  find_java
  # The benchmark depends on the other modules of voltlake-check, so its class path holds them all.
  find_program check jepsen-checks/benchmark
  launch 1g "$@"
}
