#!/bin/sh
# assemble.sh FOLDER [--no-tar]: lays out a built checkout as FOLDER, and packs it as FOLDER.tar.gz.
# A jar that several programs use is hard-linked: each folder is whole, and the jar is stored once.
set -eu
checkout=$(CDPATH='' cd "$(dirname "$0")/../../.." && pwd)
out=$1

if [ -e "$out" ] && [ ! -d "$out/lib/sink" ]; then
  echo "$out exists and is not an earlier layout; choose a new folder" >&2
  exit 1
fi
rm -rf "$out" "$out.tar.gz"
umask 022
mkdir -p "$out/lib/sink" "$out/lib/check" "$out/bin" "$out/connector" "$out/connect/voltlake"

cp "$checkout/export-connector/target/voltlake-connector.jar" "$out/connector/"
cp "$checkout/delta-sink/target/voltlake-sink.jar" "$checkout"/delta-sink/target/lib/*.jar "$out/lib/sink/"

check=$checkout/jepsen-checks/benchmark/target
for jar in "$check/voltlake-bench.jar" "$check"/lib/*.jar; do
  twin=$out/lib/sink/${jar##*/}
  if cmp -s "$jar" "$twin"; then ln "$twin" "$out/lib/check/"; else cp "$jar" "$out/lib/check/"; fi
done

for jar in "$out"/lib/sink/*.jar; do
  case ${jar##*/} in
    # The Connect worker brings Kafka and logging; the rest serve only the daemon and its commands.
    kafka-clients.jar | slf4j-api.jar | logback-* | picocli.jar | databricks-* | micrometer-* | prometheus-*) ;;
    *) ln "$jar" "$out/connect/voltlake/" ;;
  esac
done

for launcher in voltlake voltlake-check launch.sh; do
  cp "$checkout/deploy/bin/$launcher" "$out/bin/"
done
for folder in "$checkout"/deploy/*/; do
  folder=${folder%/}
  case ${folder##*/} in bin | src | target) ;; *) cp -R "$folder" "$out/" ;; esac
done
cp -R "$checkout/docs" "$checkout/README.md" "$checkout/LICENSE" "$out/"
chmod -R u+w,a+rX "$out"

if [ "${2:-}" != --no-tar ]; then
  # Jars are compressed already, so the quickest level loses little.
  tar -cf "$out.tar" -C "$(dirname "$out")" "$(basename "$out")"
  gzip -1 "$out.tar"
fi
