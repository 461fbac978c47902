package io.voltlake.sink.kafka;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** Makes Kafka's clients from the {@code kafka.*} settings. */
final class Clients {
  private static final String PREFIX = "kafka.";

  /**
   * Small fetches keep the heap small, and stop one partition of a topic from running far ahead.
   */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "client.id", "voltlake",
          "max.partition.fetch.bytes", "1048576",
          "fetch.max.bytes", "8388608",
          "fetch.max.wait.ms", "100",
          "max.poll.records", "2000",
          "receive.buffer.bytes", "-1",
          "isolation.level", "read_committed",
          "enable.metrics.push", "false",
          "metric.reporters", "");

  /** The client's settings that exactly-once depends on. Users cannot change them. */
  private static final Map<String, String> FIXED =
      Map.of(
          "enable.auto.commit", "false",
          "auto.offset.reset", "none",
          "allow.auto.create.topics", "false",
          "key.deserializer", ByteBufferDeserializer.class.getName(),
          "value.deserializer", ByteBufferDeserializer.class.getName());

  private Clients() {}

  /** Throws a {@link SettingsException} if the clients would refuse these settings. */
  static void check(Settings settings) {
    try {
      ConsumerConfig.configDef().parse(properties(settings));
    } catch (ConfigException e) {
      throw new SettingsException("kafka.*: " + e.getMessage());
    }
  }

  private static Map<String, Object> properties(Settings settings) {
    Map<String, Object> properties = new HashMap<>(DEFAULTS);
    properties.putAll(settings.withPrefix(PREFIX));
    KafkaSettings.ALL.forEach(own -> properties.remove(own.key().substring(PREFIX.length())));
    properties.put("bootstrap.servers", settings.get(KafkaSettings.BOOTSTRAP_SERVERS));
    FIXED.forEach(
        (key, value) -> {
          Object given = properties.put(key, value);
          if (given != null && !given.equals(value)) {
            throw new SettingsException(
                PREFIX
                    + key
                    + " cannot be changed: Voltlake reads each message's bytes from the offset in the table. Remove it.");
          }
        });
    return properties;
  }

  static Admin admin(Settings settings) {
    return Admin.create(properties(settings));
  }

  /** A consumer in no group: the table, not Kafka, says where to read. */
  static KafkaConsumer<ByteBuffer, ByteBuffer> consumer(Settings settings) {
    return new BoundedConsumer(properties(settings));
  }

  /** A client's failure in words that are safe to log. */
  static String explain(Throwable failure) {
    Throwable cause = failure;
    while (!fromJaasParser(cause) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    // That parser's messages quote their input, which holds the password.
    return fromJaasParser(cause)
        ? "kafka.sasl.jaas.config is malformed; expected MODULE required key=\"value\"...;"
        : cause.getClass().getSimpleName() + ": " + cause.getMessage();
  }

  private static boolean fromJaasParser(Throwable failure) {
    return Arrays.stream(failure.getStackTrace())
        .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
  }
}
