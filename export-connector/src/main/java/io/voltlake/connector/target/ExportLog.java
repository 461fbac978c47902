package io.voltlake.connector.target;

import io.voltlake.connector.wire.LogThrottle;
import io.voltlake.connector.wire.RefusedException;
import io.voltlake.connector.wire.SinkAddress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Tells VoltDB's log why a stream waits, once a minute for each cause, and when it flows again. */
final class ExportLog {
  private final Consumer<String> warn;
  private final Consumer<String> info;
  private final LogThrottle throttle = LogThrottle.everyMinute();
  private final Set<String> waiting = ConcurrentHashMap.newKeySet();

  ExportLog(Consumer<String> warn, Consumer<String> info) {
    this.warn = warn;
    this.info = info;
  }

  void undelivered(String stream, Map<SinkAddress, IOException> failures) {
    Set<String> kinds = new TreeSet<>();
    List<String> causes = new ArrayList<>();
    failures.forEach(
        (address, failure) -> {
          kinds.add(
              failure instanceof RefusedException
                  ? ((RefusedException) failure).reason().name()
                  : failure.getClass().getName());
          causes.add(address + ": " + failure.getMessage());
        });
    report(stream, kinds.toString(), String.join(" | ", causes));
  }

  void failed(String stream, Throwable failure) {
    report(stream, failure.getClass().getName(), failure.toString());
  }

  void delivered(String stream, SinkAddress address) {
    if (waiting.remove(stream)) {
      info.accept("Voltlake: " + stream + " flows again, to " + address);
    }
  }

  private void report(String stream, String kind, String cause) {
    if (throttle.admits(stream + " " + kind)) {
      waiting.add(stream);
      warn.accept(
          "Voltlake: "
              + stream
              + " waits in VoltDB's export buffers and is being retried. "
              + cause);
    }
  }
}
