package io.voltlake.sink.server;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * How long a stream's connector is kept waiting for a commit. The wait doubles each time it runs
 * out. With a fixed one, a block whose commit always takes longer would be sent again for ever.
 */
final class Patience {
  private final Duration usual;
  private final Map<String, Duration> extended = new ConcurrentHashMap<>();

  Patience(Duration usual) {
    this.usual = usual;
  }

  Duration of(String stream) {
    return extended.getOrDefault(stream, usual);
  }

  /** Notes how a wait of at most {@code allowed} went. A quick answer restores the usual wait. */
  void waited(String stream, Duration allowed, Duration took) {
    if (took.compareTo(allowed) >= 0) {
      extended.put(stream, allowed.multipliedBy(2));
    } else if (took.compareTo(usual) < 0) {
      extended.remove(stream);
    }
  }
}
