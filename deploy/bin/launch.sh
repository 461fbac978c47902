# Shared by the launchers: builds a checkout on first use, then becomes the JVM.
checkout=$(dirname "$VOLTLAKE_HOME")

launch() {
  target=$checkout/$1/target
  jar=$2
  flags=$3
  shift 3
  if [ ! -f "$target/$jar" ] || [ ! -d "$target/lib" ]; then
    echo "voltlake: building, on first use" >&2
    (cd "$checkout" && mvn -B -q -DskipTests package >&2)
  fi
  set -f
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" $flags ${JAVA_OPTS:-} \
    -Dvoltlake.home="$VOLTLAKE_HOME" -cp "$target/$jar:$target/lib/*" "$@"
}

launch_sink() {
  launch delta-sink voltlake-sink.jar "-Xmx256m -XX:+UseSerialGC -XX:+ExitOnOutOfMemoryError" \
    io.voltlake.sink.cli.Main "$@"
}

launch_checker() {
  launch jepsen-checks voltlake-check.jar "-Xmx1g -XX:+UseSerialGC --add-opens=java.base/sun.nio.ch=ALL-UNNAMED" "$@"
}
