package io.voltlake.sink.kafka;

import io.voltlake.sink.config.Setting;
import java.time.Duration;
import java.util.List;

/** The settings that this package reads. */
public final class KafkaSettings {
  /** What becomes of a message that cannot be parsed. */
  public enum OnError {
    /**
     * Puts it in the dead-letter table. It halts instead if the exporter's settings are the cause,
     * since every later message would fail too.
     */
    DEAD_LETTER,
    DEAD_LETTER_ALL,
    HALT
  }

  public static final Setting<String> BOOTSTRAP_SERVERS =
      Setting.text(
          "kafka.bootstrap.servers", "Kafka's brokers. Setting it turns the Kafka route on.");
  public static final Setting<String> TOPIC_PREFIX =
      Setting.text(
              "kafka.topic.prefix", "The topics to read. The rest of a topic's name is the stream.")
          .withDefault("voltdbexport")
          .whenEmpty("");
  public static final Setting<String> GROUP_ID =
      Setting.text(
              "kafka.group.id", "The consumer group to which offsets are copied, for lag tools.")
          .withDefault("voltlake");
  public static final Setting<OnError> ON_ERROR =
      Setting.choice(
              "kafka.on.error",
              OnError.class,
              "Whether a message that cannot be parsed goes to the dead-letter table or halts its stream. One written with skipinternals halts it unless this is dead-letter-all.")
          .withDefault("dead-letter")
          .forEachStream();
  public static final Setting<Integer> REREAD =
      Setting.count(
              "kafka.reread",
              "Raise it to read a topic once more from its oldest message. Repeats are dropped.")
          .withDefault("0")
          .forEachStream();
  public static final Setting<Long> BATCH_MAX_SIZE =
      Setting.size(
              "kafka.batch.max.size",
              "The size of decoded rows at which a batch is committed without waiting.")
          .withDefault("16MB")
          .requiring(bytes -> bytes >= 1 << 10 && bytes <= 16 << 20, "must be from 1KB to 16MB")
          .forEachStream();
  public static final Setting<Duration> DISCOVERY_INTERVAL =
      Setting.duration(
              "kafka.discovery.interval", "How often to look for new topics and partitions.")
          .withDefault("2s")
          .requiring(interval -> interval.toMillis() >= 100, "must be at least 100ms");
  public static final Setting<Duration> GAP_DELAY =
      Setting.duration(
              "kafka.gap.delay",
              "How long a message may trail later ones before its absence is a gap.")
          .withDefault("10s");
  public static final Setting<String> CLIENT =
      Setting.text(
              "kafka.*", "Any other key goes to Kafka's client, such as kafka.security.protocol.")
          .asSecret();

  public static final List<Setting<?>> ALL =
      List.of(
          BOOTSTRAP_SERVERS,
          TOPIC_PREFIX,
          GROUP_ID,
          ON_ERROR,
          REREAD,
          BATCH_MAX_SIZE,
          DISCOVERY_INTERVAL,
          GAP_DELAY,
          CLIENT);

  private KafkaSettings() {}
}
