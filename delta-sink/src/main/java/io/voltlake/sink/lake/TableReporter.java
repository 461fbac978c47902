package io.voltlake.sink.lake;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Table;
import io.voltlake.sink.commit.TableState;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the log and the observer what happens to one table, without repeating itself. */
final class TableReporter {
  private static final Logger LOG = LoggerFactory.getLogger(TableReporter.class);
  private static final Duration REPEAT_FAILURE = Duration.ofMinutes(1);
  private static final Duration REPEAT_ADVICE = Duration.ofMinutes(5);
  private static final int MAX_LINES = 20;

  private final String stream;
  private final LakeObserver observer;
  private final InstantSource clock;
  private final BacklogWatch backlog = new BacklogWatch();
  private @Nullable TableStatus known;
  private Refusal.@Nullable Reason failing;
  private Instant nextFailureLine = Instant.MIN;
  private Instant nextAdvice = Instant.MIN;

  TableReporter(String stream, LakeObserver observer, InstantSource clock) {
    this.stream = stream;
    this.observer = observer;
    this.clock = clock;
  }

  void committed(List<TurnQueue.Waiting> group, List<Receipt> receipts, Duration latency) {
    if (failing != null) {
      LOG.info("{} is committing again", stream);
      failing = null;
    }
    long oldest = Long.MAX_VALUE;
    for (int i = 0; i < group.size(); i++) {
      Batch batch = group.get(i).batch();
      for (Block block : batch.blocks()) {
        if (receipts.get(i).stored() > 0
            && block.rows() > 0
            && !block.column(Schema.EXPORT_TIMESTAMP).isNull(0)) {
          oldest = Math.min(oldest, block.column(Schema.EXPORT_TIMESTAMP).getLong(0) / 1000);
          if (batch.direct()) {
            backlog
                .answered(block, Duration.ofNanos(System.nanoTime() - group.get(i).sinceNanos()))
                .ifPresent(this::advise);
          }
        }
      }
    }
    observer.committed(
        stream,
        receipts.stream().mapToLong(Receipt::stored).sum(),
        receipts.stream().mapToLong(Receipt::repeats).sum(),
        latency,
        oldest == Long.MAX_VALUE
            ? Optional.empty()
            : Optional.of(Duration.ofMillis(Math.max(0, clock.millis() - oldest))));
  }

  private void advise(String advice) {
    if (clock.instant().isAfter(nextAdvice)) {
      nextAdvice = clock.instant().plus(REPEAT_ADVICE);
      LOG.warn("{}: {}", stream, advice);
    }
  }

  void failed(Refusal refusal) {
    if (refusal.reason() != failing || clock.instant().isAfter(nextFailureLine)) {
      nextFailureLine = clock.instant().plus(REPEAT_FAILURE);
      Throwable bug = refusal.getCause() instanceof IOException ? null : refusal.getCause();
      LOG.error("Nothing of {} is acknowledged: {}", stream, refusal.getMessage(), bug);
    }
    failing = refusal.reason();
    observer.failed(stream, refusal);
  }

  /** Reports the table's version, if it is new, and the gaps and rewinds that it adds. */
  void saw(Table table, TableState state) throws IOException {
    TableStatus before = known;
    if (before != null && before.version() == state.version()) {
      return;
    }
    TableStatus now = TableStatus.of(table, state);
    known = now;
    observer.changed(now);
    if (before != null) {
      added(now.gaps(), before.gaps(), gap -> List.of(gap.partition(), gap.last()))
          .forEach(
              gap ->
                  LOG.warn(
                      "{}: gap in partition {}: {} rows with sequence numbers {} to {} are not in the lake. Unless another engine deleted them or the store lost them, they were never delivered: look for an export that was released or started late, for dead letters, and for messages or files that were lost on the way.",
                      stream,
                      gap.partition(),
                      gap.rows(),
                      gap.first(),
                      gap.last()));
      added(
              now.rewinds(),
              before.rewinds(),
              rewind -> List.of(rewind.partition(), rewind.exportedAt()))
          .filter(rewind -> !rewind.settled())
          .forEach(
              rewind ->
                  LOG.warn(
                      "{}: rewind in partition {}: sequence numbers are being reused from {} on, where the table had {} rows. All rows are kept. If VoltDB recovered from a snapshot, see: voltlake retract {}",
                      stream,
                      rewind.partition(),
                      rewind.sequence(),
                      rewind.rows(),
                      stream));
    }
  }

  private static <T> Stream<T> added(
      List<T> now, List<T> before, Function<T, List<Long>> identity) {
    Set<List<Long>> old = before.stream().map(identity).collect(Collectors.toSet());
    return now.stream().filter(each -> !old.contains(identity.apply(each))).limit(MAX_LINES);
  }
}
