package io.voltlake.sink.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.kafka.Feeds.Demand;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** Feeds on a clock that the test moves, between topics in memory and a {@link HeldSink}. */
final class Rig implements AutoCloseable {
  static final long EPOCH_MICROS = 1_800_000_000_000_000L;
  private static final int PARTITIONS = 2;
  private static final int MESSAGES_PER_POLL = 3;

  final HeldSink sink = new HeldSink();
  final Map<String, Refusal> faults = new HashMap<>();
  private final Map<String, List<List<byte[]>>> topics = new TreeMap<>();
  private final Path ddl;
  private final Settings settings;
  private Feeds feeds;
  private long now;
  boolean compacted;
  @Nullable Error describeFailure;

  Rig(int streams, Map<String, String> overrides) throws IOException {
    ddl = Files.createTempFile("schema", ".sql");
    for (int stream = 0; stream < streams; stream++) {
      declare("s" + stream);
      createTopic("s" + stream);
    }
    Map<String, String> values =
        new HashMap<>(Map.of("schema.ddl", ddl.toString(), "kafka.topic.prefix", "t-"));
    values.putAll(overrides);
    settings = new Settings(values);
    feeds = newFeeds();
  }

  void declare(String stream) throws IOException {
    Files.writeString(
        ddl,
        "CREATE STREAM " + stream + " (note VARCHAR(1048576 BYTES));\n",
        StandardOpenOption.APPEND);
  }

  void createTopic(String name) {
    topics.put(
        "t-" + name, Stream.<List<byte[]>>generate(ArrayList::new).limit(PARTITIONS).toList());
  }

  /** A row exported {@code sequence} milliseconds after the epoch. */
  static byte[] row(long sequence, String note) {
    return "\"1\",\"%d\",\"%d\",\"0\",\"0\",\"1\",\"%s\""
        .formatted(EPOCH_MICROS + 1000 * sequence, sequence, note)
        .getBytes(UTF_8);
  }

  /** Returns the message's offset. */
  int send(String name, int partition, byte[] value) {
    List<byte[]> log = partitions("t-" + name).get(partition);
    log.add(value);
    return log.size() - 1;
  }

  /** The partition loses its tail, and gives those offsets out again. */
  void truncate(String name, int partition, int end) {
    List<byte[]> log = partitions("t-" + name).get(partition);
    log.subList(Math.min(end, log.size()), log.size()).clear();
  }

  /** Forgets all that is not in the sink, as a crash does. */
  void restart() {
    faults.clear();
    feeds = newFeeds();
  }

  /** Lets time pass, then steps and delivers once. */
  void poll(long millis) {
    now += millis;
    feeds.follow(topics.keySet(), now);
    for (Demand demand : feeds.step(now)) {
      for (int partition = 0; partition < PARTITIONS; partition++) {
        List<byte[]> log = partitions(demand.topic()).get(partition);
        int from = Math.toIntExact(demand.reading().seek(partition));
        if (from > log.size()) {
          demand.reading().end(new Refusal(Refusal.Reason.UNAVAILABLE, "out of range"));
        }
        int to =
            Math.min(
                log.size(),
                (int)
                        demand
                            .reading()
                            .offsets()
                            .get(new TopicPartition(demand.topic(), partition))
                            .longValue()
                    + MESSAGES_PER_POLL);
        List<Message> messages = new ArrayList<>();
        for (int offset = from; offset < to; offset++) {
          messages.add(new Message(partition, offset, 7, null, ByteBuffer.wrap(log.get(offset))));
        }
        demand.reading().accept(partition, messages, to, now);
      }
    }
  }

  /** Polls so many times, while the commits of some streams succeed. */
  void run(int polls, long millisEach, Predicate<String> committing) {
    for (int poll = 0; poll < polls; poll++) {
      poll(millisEach);
      sink.commit(committing);
    }
  }

  void runSeconds(int seconds) {
    run(seconds, 1000, stream -> true);
  }

  Set<Demand> demands() {
    return feeds.step(now);
  }

  long heldBytes() {
    return feeds.heldBytes();
  }

  private List<List<byte[]>> partitions(String topic) {
    return requireNonNull(topics.get(topic));
  }

  private Feeds newFeeds() {
    return new Feeds(
        settings,
        sink,
        this::describe,
        (stream, fault) -> faults.compute(stream, (key, old) -> fault.orElse(null)));
  }

  private CompletableFuture<TopicState> describe(String topic) {
    if (describeFailure != null) {
      throw describeFailure;
    }
    List<TopicState.Range> ranges =
        partitions(topic).stream().map(log -> new TopicState.Range(0, log.size())).toList();
    return CompletableFuture.completedFuture(
        new TopicState(topic, new Uuid(-5, topic.hashCode()), ranges, compacted));
  }

  @Override
  public void close() throws IOException {
    Files.delete(ddl);
  }
}
