package io.voltlake.sink.kafka;

import static io.voltlake.sink.kafka.Rig.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.commit.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FeedsTest {
  private static final byte[] RUBBISH = "not,a,row".getBytes(UTF_8);

  @Test
  void commitsALoneRowAtTheDelayAndThenNothingMore() throws IOException {
    try (Rig rig = new Rig(1, Map.of())) {
      rig.send("s0", 0, row(1, ""));
      rig.poll(0);
      rig.poll(4999);
      assertThat(rig.sink.waiting()).isEmpty();
      rig.poll(1);
      assertThat(rig.sink.waiting()).hasSize(1);

      rig.runSeconds(60);
      int batches = rig.sink.batches("s0").size();
      rig.runSeconds(600);
      assertThat(rig.sink.batches("s0")).hasSize(batches);
      assertThat(rig.sink.sequences("s0")).containsExactly(1L);
    }
  }

  @Test
  void makesNoTableForAnEmptyTopic() throws IOException {
    try (Rig rig = new Rig(1, Map.of())) {
      rig.runSeconds(100);
      assertThat(rig.sink.batches("s0")).isEmpty();
    }
  }

  @Test
  void drainsABacklogInFullBatchesWithoutWaitingForTheDelay() throws IOException {
    try (Rig rig = new Rig(1, Map.of("kafka.batch.max.size", "1KB"))) {
      LongStream.rangeClosed(1, 100).forEach(sequence -> rig.send("s0", 0, row(sequence, "note")));
      rig.run(50, 0, stream -> true);
      assertThat(rig.sink.sequences("s0")).hasSize(100);
      assertThat(rig.sink.batches("s0")).hasSizeBetween(4, 6);
    }
  }

  @Test
  void fillsOneBatchWhileAnotherCommitsAndNoMore() throws IOException {
    try (Rig rig = new Rig(1, Map.of("kafka.batch.max.size", "1KB"))) {
      LongStream.rangeClosed(1, 1000).forEach(sequence -> rig.send("s0", 0, row(sequence, "note")));
      rig.run(200, 0, stream -> false);
      assertThat(rig.sink.waiting()).hasSize(1);
      assertThat(rig.heldBytes()).isBetween(2048L, 2600L);
    }
  }

  @Test
  void streamsWhoseCommitsHangLeaveRoomForTheOthers() throws IOException {
    byte[] large = row(1, "x".repeat(100_000));
    try (Rig rig = new Rig(9, Map.of())) {
      for (int stuck = 1; stuck < 9; stuck++) {
        for (int message = 0; message < 1000; message++) {
          rig.send("s" + stuck, 0, large);
        }
      }
      rig.run(100, 10, "s0"::equals);
      long held = rig.heldBytes();
      assertThat(held).isBetween(Feeds.BUDGET_BYTES / 2, Feeds.BUDGET_BYTES);

      rig.send("s0", 0, row(1, ""));
      rig.run(10, 1000, "s0"::equals);
      assertThat(rig.sink.sequences("s0")).containsExactly(1L);

      rig.poll(Feed.STUCK_MILLIS);
      assertThat(rig.faults).hasSize(8).doesNotContainKey("s0");
      assertThat(rig.heldBytes()).isLessThan(held);
    }
  }

  @Test
  void commitsTheRowsBeforeABadMessageAndThenHalts() throws IOException {
    try (Rig rig = new Rig(1, Map.of("kafka.on.error", "halt"))) {
      rig.send("s0", 0, row(1, ""));
      rig.send("s0", 0, RUBBISH);
      rig.send("s0", 0, row(2, ""));
      rig.run(60, 1000, stream -> false);
      rig.runSeconds(60);
      assertThat(rig.sink.sequences("s0")).containsExactly(1L);
      assertThat(rig.faults.get("s0")).hasMessageContaining("topic t-s0 partition 0 offset 1");
    }
  }

  @Test
  void reportsAFailingStoreUntilACommitSucceeds() throws IOException {
    try (Rig rig = new Rig(1, Map.of())) {
      rig.send("s0", 0, row(1, ""));
      rig.run(7, 1000, stream -> false);
      rig.sink.fail(false);
      rig.poll(0);
      assertThat(rig.heldBytes()).isZero();
      rig.run(10, 1000, stream -> false);
      assertThat(rig.faults.get("s0")).hasMessage("the store is down");
      rig.runSeconds(2);
      assertThat(rig.faults).isEmpty();
    }
  }

  @Test
  void takesUpAStreamOnceTheDdlDeclaresIt() throws IOException {
    try (Rig rig = new Rig(1, Map.of())) {
      rig.createTopic("LATE");
      rig.send("LATE", 0, row(1, ""));
      rig.runSeconds(10);
      assertThat(rig.faults.get("late")).hasMessageContaining("schema.ddl");
      rig.declare("late");
      rig.runSeconds(30);
      assertThat(rig.sink.sequences("late")).containsExactly(1L);
      assertThat(rig.faults).isEmpty();
    }
  }

  @Test
  void haltsRatherThanPutAsideRowsWithoutIdentity() throws IOException {
    try (Rig rig = new Rig(1, Map.of())) {
      rig.send("s0", 0, "\"note\"".getBytes(UTF_8));
      rig.runSeconds(10);
      assertThat(rig.faults.get("s0")).hasMessageContaining("skipinternals");
      assertThat(rig.sink.batches("s0$dead_letters")).isEmpty();
    }
  }

  @Test
  void putsAsideARowWithoutIdentityWhenToldTo() throws IOException {
    try (Rig rig = new Rig(1, Map.of("kafka.on.error", "dead-letter-all"))) {
      rig.send("s0", 0, "\"note\"".getBytes(UTF_8));
      rig.runSeconds(10);
      assertThat(rig.sink.sequences("s0$dead_letters")).containsExactly(0L);
    }
  }

  @Property(tries = 60, seed = "6")
  void storesEveryMessageThatKafkaHasWhateverItLostBefore(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    try (Rig rig = new Rig(1, Map.of("batch.max.delay", "1s"))) {
      List<Long> held = new ArrayList<>();
      for (long event = 1; event < 300; event++) {
        switch (random.nextInt(20)) {
          case 0 -> rig.sink.fail(random.nextBoolean());
          case 1 -> rig.restart();
          case 2 -> {
            held.subList(random.nextInt(held.size() + 1), held.size()).clear();
            rig.truncate("s0", 0, held.size());
          }
          case 3, 4, 5 -> rig.sink.commit(stream -> true);
          case 6, 7, 8, 9 -> rig.poll(random.nextInt(2000));
          default -> {
            held.add(event);
            rig.send("s0", 0, row(event, ""));
          }
        }
      }
      rig.runSeconds(150);

      assertThat(new HashSet<>(rig.sink.sequences("s0")).containsAll(held)).isTrue();
      assertThat(rig.faults).isEmpty();
    }
  }

  @Test
  void haltsAtAvroBeforeAnyOffsetMovesAlsoAfterARestart() throws IOException {
    try (Rig rig = new Rig(1, Map.of())) {
      rig.send("s0", 0, new byte[] {0, 0, 0, 0, 7, 2, 4});
      rig.runSeconds(20);
      rig.restart();
      rig.runSeconds(20);

      assertThat(rig.faults.get("s0")).hasMessageContaining("Remove type=avro");
      assertThat(rig.sink.progressOf("s0")).isEmpty();
    }
  }

  @Test
  void haltsForAsLongAsTheTopicIsCompacted() throws IOException {
    try (Rig rig = new Rig(1, Map.of())) {
      rig.compacted = true;
      rig.send("s0", 0, row(1, ""));
      rig.runSeconds(60);
      assertThat(rig.faults.get("s0")).hasMessageContaining("cleanup.policy");
      assertThat(rig.sink.progressOf("s0")).isEmpty();

      rig.compacted = false;
      rig.runSeconds(30);
      assertThat(rig.sink.sequences("s0")).containsExactly(1L);
      assertThat(rig.faults).isEmpty();
    }
  }

  @Test
  void reportsAnErrorInAStepAndTriesAgain() throws IOException {
    try (Rig rig = new Rig(1, Map.of())) {
      rig.send("s0", 0, row(1, ""));
      rig.runSeconds(10);
      rig.describeFailure = new StackOverflowError();
      rig.runSeconds(10);
      assertThat(rig.faults.get("s0")).hasMessageContaining("StackOverflowError");

      rig.describeFailure = null;
      rig.send("s0", 0, row(2, ""));
      rig.runSeconds(30);
      assertThat(rig.sink.sequences("s0")).containsExactly(1L, 2L);
    }
  }

  @Test
  void commitsNothingOfABatchThatAnErrorInterrupted() throws IOException {
    try (Rig rig = new Rig(1, Map.of())) {
      rig.send("s0", 0, row(1, ""));
      rig.poll(0);
      Iterable<Message> failing =
          () -> {
            throw new OutOfMemoryError();
          };
      rig.demands().forEach(demand -> demand.reading().accept(0, failing, 9, 0));
      rig.poll(0);
      assertThat(rig.sink.waiting()).isEmpty();
      assertThat(rig.faults.get("s0")).hasMessageContaining("OutOfMemoryError");

      rig.runSeconds(30);
      assertThat(rig.sink.sequences("s0")).containsExactly(1L);
    }
  }

  @Test
  void putsAsideOnlyTheStartOfAMessageLargerThanAnyRow() throws IOException {
    try (Rig rig = new Rig(1, Map.of())) {
      rig.send("s0", 0, new byte[3 * Message.MAX_BYTES]);
      rig.runSeconds(10);

      assertThat(rig.sink.batches("s0$dead_letters").get(0).sizeInBytes())
          .isLessThan(Message.MAX_BYTES + 1000);
    }
  }

  @Test
  void refusesTwoTopicsForOneStream() throws IOException {
    try (Rig rig = new Rig(1, Map.of())) {
      rig.createTopic("S0");
      rig.send("s0", 0, row(1, ""));
      rig.runSeconds(10);
      assertThat(rig.faults.get("s0")).hasMessageContaining("[t-S0, t-s0]");
      assertThat(rig.sink.batches("s0")).isEmpty();
    }
  }

  @Test
  void givesATrailingMessageTheGapDelayBeforeCallingItsTimeComplete() throws IOException {
    try (Rig rig = new Rig(1, Map.of("batch.max.delay", "1s"))) {
      for (long sequence = 1; sequence <= 100; sequence++) {
        rig.send("s0", 0, row(sequence, ""));
        rig.runSeconds(1);
        assertThat(completeUpTo(rig))
            .isLessThanOrEqualTo(Rig.EPOCH_MICROS + 1000 * Math.max(1, sequence - 9));
      }
      assertThat(completeUpTo(rig)).isGreaterThan(Rig.EPOCH_MICROS + 1000 * 60);
      rig.runSeconds(9);
      assertThat(completeUpTo(rig)).isLessThan(Rig.EPOCH_MICROS + 1000 * 100);
      rig.runSeconds(21);
      assertThat(completeUpTo(rig)).isEqualTo(Batch.CAUGHT_UP);
    }
  }

  @Test
  void callsNothingCompleteWhileItIsBehind() throws IOException {
    try (Rig rig = new Rig(1, Map.of())) {
      LongStream.rangeClosed(1, 1000).forEach(sequence -> rig.send("s0", 0, row(sequence, "")));
      rig.runSeconds(300);
      assertThat(rig.sink.sequences("s0")).hasSizeBetween(800, 999);
      assertThat(completeUpTo(rig)).isEqualTo(Batch.INCOMPLETE);
    }
  }

  @Property(tries = 100, seed = "5")
  void noOffsetEverPassesAMessageThatIsNotStored(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    try (Rig rig = new Rig(1, Map.of("kafka.batch.max.size", "1KB", "batch.max.delay", "1s"))) {
      List<Sent> sent = new ArrayList<>();
      for (int event = 0; event < 300; event++) {
        switch (random.nextInt(20)) {
          case 0 -> rig.sink.fail(random.nextBoolean());
          case 1 -> rig.restart();
          case 2, 3 -> rig.sink.commit(stream -> random.nextBoolean());
          case 4 -> {
            int offset = rig.send("s0", 1, RUBBISH);
            sent.add(new Sent(1, offset, "s0$dead_letters", offset));
          }
          case 5, 6, 7, 8, 9, 10 -> {
            int partition = random.nextInt(2);
            sent.add(
                new Sent(
                    partition, rig.send("s0", partition, row(event + 1, "")), "s0", event + 1));
          }
          default -> rig.poll(random.nextInt(1000));
        }
        assertThat(sent)
            .filteredOn(message -> message.isPassed(rig.sink))
            .allMatch(message -> message.isStored(rig.sink));
      }
      rig.runSeconds(100);
      assertThat(sent).allMatch(message -> message.isStored(rig.sink));

      // This sink fences no one, so a crashed run's last commit may have moved the offsets back.
      rig.restart();
      rig.runSeconds(100);
      assertThat(sent).allMatch(message -> message.isPassed(rig.sink));
    }
  }

  private record Sent(int partition, long offset, String stream, long sequence) {
    boolean isPassed(HeldSink sink) {
      return sink.progressOf("s0").getOrDefault("kafka.offset." + partition, 0L) > offset;
    }

    boolean isStored(HeldSink sink) {
      return sink.sequences(stream).contains(sequence);
    }
  }

  private static long completeUpTo(Rig rig) {
    return rig.sink.batches("s0").stream()
        .mapToLong(Batch::completeUpTo)
        .max()
        .orElse(Batch.INCOMPLETE);
  }
}
