package io.voltlake.sink.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** A stream's figures of the last two minutes, with which the page's charts start. */
final class History {
  static final Duration INTERVAL = Duration.ofSeconds(1);
  static final int LENGTH = 120;

  /** NaN stands for no value. A thousand streams keep 120,000 of these, so they box nothing. */
  private record Sample(long millis, long stored, double freshness, double commit) {}

  private final Deque<Sample> samples = new ArrayDeque<>();

  synchronized void add(Instant now, StreamHealth stream) {
    // While rows wait, the last commit's time would flatter the stream.
    StreamState state = stream.state();
    boolean waiting = state == StreamState.STUCK || state == StreamState.RETRYING;
    if (samples.size() == LENGTH) {
      samples.removeFirst();
    }
    samples.add(
        new Sample(
            now.toEpochMilli(),
            stream.stored(),
            seconds(stream.freshness()),
            waiting ? Double.NaN : seconds(stream.latency())));
  }

  /** Oldest first, each as [time in milliseconds, rows stored, freshness, commit time]. */
  synchronized ArrayNode toJson() {
    ArrayNode json = JsonNodeFactory.instance.arrayNode();
    for (Sample sample : samples) {
      json.addArray()
          .add(sample.millis())
          .add(sample.stored())
          .add(Double.isNaN(sample.freshness()) ? null : sample.freshness())
          .add(Double.isNaN(sample.commit()) ? null : sample.commit());
    }
    return json;
  }

  private static double seconds(Optional<Duration> time) {
    return time.map(StreamMeters::seconds).orElse(Double.NaN);
  }
}
