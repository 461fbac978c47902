package io.voltlake.sink.kafka;

import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Sink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A sink whose commits wait until the test lets them succeed, fail, or lose their answer. */
final class HeldSink implements Sink {
  private final Map<String, Map<String, Long>> progress = new HashMap<>();
  private final Map<String, List<Batch>> stored = new HashMap<>();
  private final List<Pending> pending = new ArrayList<>();

  private record Pending(Batch batch, CompletableFuture<Receipt> answer) {}

  @Override
  public CompletableFuture<Receipt> submit(Batch batch) {
    Pending added = new Pending(batch, new CompletableFuture<>());
    pending.add(added);
    return added.answer();
  }

  @Override
  public CompletableFuture<Map<String, Long>> progress(String stream) {
    return CompletableFuture.completedFuture(progressOf(stream));
  }

  Map<String, Long> progressOf(String stream) {
    return Map.copyOf(progress.getOrDefault(stream, Map.of()));
  }

  List<Batch> waiting() {
    return pending.stream().map(Pending::batch).toList();
  }

  void commit(Predicate<String> streams) {
    for (Pending next : take(streams)) {
      store(next.batch());
      next.answer().complete(new Receipt(1, next.batch().rows(), 0));
    }
  }

  void fail(boolean afterStoring) {
    for (Pending next : take(stream -> true)) {
      if (afterStoring) {
        store(next.batch());
      }
      next.answer()
          .completeExceptionally(new Refusal(Refusal.Reason.UNAVAILABLE, "the store is down"));
    }
  }

  List<Batch> batches(String stream) {
    return stored.getOrDefault(stream, List.of());
  }

  /** The sequence numbers that a stream's table was given, with repeats. */
  List<Long> sequences(String stream) {
    return batches(stream).stream()
        .flatMap(batch -> batch.blocks().stream())
        .flatMap(
            block ->
                IntStream.range(0, block.rows())
                    .mapToObj(block.column(Schema.SEQUENCE_NUMBER)::getLong))
        .toList();
  }

  private List<Pending> take(Predicate<String> streams) {
    List<Pending> taken =
        pending.stream().filter(next -> streams.test(next.batch().stream())).toList();
    pending.removeAll(taken);
    return taken;
  }

  private void store(Batch batch) {
    stored.computeIfAbsent(batch.stream(), key -> new ArrayList<>()).add(batch);
    progress.computeIfAbsent(batch.stream(), key -> new HashMap<>()).putAll(batch.progress());
  }
}
