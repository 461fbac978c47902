package io.voltlake.sink.lake;

import static io.voltlake.sink.commit.Rows.SECOND;
import static io.voltlake.sink.commit.Rows.START;
import static io.voltlake.sink.commit.Rows.sequence;
import static io.voltlake.sink.lake.TestLake.STREAM;
import static io.voltlake.sink.lake.TestLake.range;
import static io.voltlake.sink.lake.TestLake.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Rewind;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.commit.Slots;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ExactlyOnceTest extends OnDisk {
  @Test
  void dropsOnlyTheRepeatsOfABatchThatOverlapsARestart() throws IOException {
    send(lakes.owner(1), sequence(1, 5, START));
    Receipt receipt = send(lakes.owner(2), sequence(3, 8, START));

    assertThat(List.of(receipt.stored(), receipt.repeats())).containsExactly(3L, 3L);
    assertThat(lakes.ids()).isEqualTo(range(1, 8));
  }

  @Test
  void commitsNothingForABatchOfRepeats() throws IOException {
    Lake lake = lakes.guest();
    long version = send(lake, sequence(1, 5, START)).version();

    assertThat(send(lake, sequence(1, 5, START))).isEqualTo(new Receipt(version, 0, 5));
    assertThat(lakes.table().version()).isEqualTo(version);
  }

  @Test
  void keepsNewRowsThatReuseSequenceNumbersAndRecordsOneRewind() throws IOException {
    Lake lake = lakes.guest();
    send(lake, sequence(1, 100, START));
    send(lake, sequence(81, 90, START + 30 * SECOND));
    send(lake, sequence(91, 120, START + 30 * SECOND));

    assertThat(send(lake, sequence(75, 100, START)).stored()).isZero();
    assertThat(lakes.table().count()).isEqualTo(140);
    TableStatus status = lake.status(STREAM).orElseThrow();
    assertThat(status.rewinds())
        .containsExactly(new Rewind(0, 81, START + 30 * SECOND + 81_000, 20, false));
    assertThat(status.gaps()).isEmpty();
  }

  @Test
  void keepsARowWhoseTimeFallsInsideWhatTheTableMayHold() throws IOException {
    Lake lake = lakes.guest();
    send(lake, sequence(1, 100, START));

    assertThat(send(lake, sequence(50, 50, START + 1000)).stored()).isOne();
  }

  @Test
  void recordsAGapOnceTheSourceHasCaughtUpAndClosesItLater() throws IOException {
    Lake lake = lakes.guest();
    Lake.await(
        lake.submit(
            new Batch(
                STREAM,
                List.of(sequence(1, 5, START), sequence(9, 10, START)),
                Map.of(),
                Batch.INCOMPLETE)));
    assertThat(lake.status(STREAM).orElseThrow().gaps()).isEmpty();

    Lake.await(lake.submit(new Batch(STREAM, List.of(), Map.of(), Batch.CAUGHT_UP)));
    assertThat(lake.status(STREAM).orElseThrow().gaps()).containsExactly(new Gap(0, 6, 8, 3));

    send(lake, sequence(6, 8, START));
    assertThat(lake.status(STREAM).orElseThrow().gaps()).isEmpty();
    assertThat(lakes.ids()).isEqualTo(range(1, 10));
  }

  @Test
  void commitsProgressWithTheRowsEvenIfItIsZero() throws IOException {
    Lake.await(
        lakes
            .guest()
            .submit(
                new Batch(
                    STREAM,
                    List.of(sequence(1, 1, START)),
                    Map.of("offset", 0L),
                    Batch.INCOMPLETE)));

    assertThat(Lake.await(lakes.guest().progress(STREAM))).isEqualTo(Map.of("offset", 0L));
    assertThat(lakes.table().txn("voltlake.progress.offset")).contains(0L);
  }

  @Test
  void writesNoNewLedgerWhileEachPartitionJustGoesOn() throws IOException {
    Lake lake = lakes.guest();
    send(lake, sequence(1, 5, START));
    Optional<Long> ledger = lakes.table().txn("voltlake.ledger");
    send(lake, sequence(6, 9, START));

    assertThat(lakes.table().txn("voltlake.ledger")).isPresent().isEqualTo(ledger);
  }

  @Test
  void fencesOffAnEarlierOwnerEvenFromAnIdleTable() throws IOException {
    Lake earlier = lakes.owner(1);
    send(earlier, sequence(1, 5, START));
    lakes.owner(2);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> lakes.table().txn(Slots.EPOCH).equals(Optional.of(2L)));

    assertRefused(() -> send(earlier, sequence(6, 9, START)), Refusal.Reason.NOT_WRITER, "epoch 2");
    assertThat(lakes.ids()).isEqualTo(range(1, 5));
  }

  @Test
  void tellsTwoHoldersOfOneEpochApart() throws IOException {
    send(lakes.owner(1), sequence(1, 5, START));

    assertRefused(
        () -> send(lakes.owner(1), sequence(6, 9, START)), Refusal.Reason.NOT_WRITER, "epoch 1");
  }

  @Test
  void storesOnceWhatAnOwnerAndAGuestRaceToCreateAndFill() throws IOException {
    List<Lake> racers = List.of(lakes.owner(1), lakes.guest(), lakes.guest());
    for (long first = 1; first < 100; first += 10) {
      Batch batch = Batch.inOrder(STREAM, sequence(first, first + 9, START));
      long stored =
          racers.stream().map(lake -> lake.submit(batch)).toList().stream()
              .mapToLong(receipt -> receipt.join().stored())
              .sum();
      assertThat(stored).isEqualTo(10);
    }

    assertThat(lakes.ids()).isEqualTo(range(1, 100));
    assertThat(lakes.table().txn(Slots.EPOCH)).contains(1L);
  }

  @Test
  void letsAllWaitingPartitionsShareOneCommitAndFile() throws IOException {
    Lake lake = lakes.guest();
    send(lake, sequence(1, 1, START));
    List<CompletableFuture<Receipt>> receipts =
        lake.table(STREAM)
            .inTurn(
                (committer, log) ->
                    LongStream.rangeClosed(1, 8)
                        .mapToObj(
                            partition ->
                                lake.submit(
                                    Batch.inOrder(
                                        STREAM,
                                        Rows.of(List.of(new Rows.Id(partition, 1, START))))))
                        .toList());

    assertThat(receipts.stream().map(receipt -> receipt.join().version()).distinct()).hasSize(1);
    assertThat(lakes.table().files()).hasSize(2);
  }
}
