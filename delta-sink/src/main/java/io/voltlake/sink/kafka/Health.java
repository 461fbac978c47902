package io.voltlake.sink.kafka;

import io.voltlake.sink.commit.Refusal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each change in a stream's health once, and tells the listener of it. */
final class Health {
  private static final Logger LOG = LoggerFactory.getLogger(Health.class);

  private final BiConsumer<String, Optional<Refusal>> listener;
  private final Map<String, String> faults = new HashMap<>();

  Health(BiConsumer<String, Optional<Refusal>> listener) {
    this.listener = listener;
  }

  void report(String stream, Refusal fault) {
    String message = String.valueOf(fault.getMessage());
    if (!message.equals(faults.put(stream, message))) {
      if (fault.reason() == Refusal.Reason.INCOMPATIBLE) {
        LOG.error("{} is halted: {}", name(stream), message);
      } else {
        LOG.warn("{} is waiting: {}", name(stream), message);
      }
      listener.accept(stream, Optional.of(fault));
    }
  }

  void clear(String stream) {
    if (faults.remove(stream) != null) {
      LOG.info("{} is no longer held up", name(stream));
      listener.accept(stream, Optional.empty());
    }
  }

  /** Withdraws every report, since whoever made them has stopped. */
  void clearAll() {
    faults.keySet().forEach(stream -> listener.accept(stream, Optional.empty()));
    faults.clear();
  }

  private static String name(String stream) {
    return stream.equals(KafkaRoute.ALL_STREAMS) ? "the Kafka route" : "stream " + stream;
  }
}
