package io.voltlake.sink.connect;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Sink;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.lake.Lake;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Claims a table again after being fenced. A task that was paused can wake and claim a table that
 * is no longer its own; it then loses its topics at its next poll, and the owner must win it back.
 */
final class ReclaimingSink implements Sink {
  private final Lake lake;
  private final Set<String> fenced = ConcurrentHashMap.newKeySet();

  ReclaimingSink(Lake lake) {
    this.lake = lake;
  }

  @Override
  public CompletableFuture<Receipt> submit(Batch batch) {
    return noteIfFenced(batch.stream(), lake.submit(batch));
  }

  /** A feed asks this whenever it starts again, so the new claim comes with fresh offsets. */
  @Override
  public CompletableFuture<Map<String, Long>> progress(String stream) {
    if (fenced.remove(stream)) {
      lake.release(stream);
    }
    return noteIfFenced(stream, lake.progress(stream));
  }

  private <T> CompletableFuture<T> noteIfFenced(String table, CompletableFuture<T> answer) {
    return answer.whenComplete(
        (value, failure) -> {
          if (failure != null && Refusal.of(failure).reason() == Refusal.Reason.NOT_WRITER) {
            fenced.add(TableId.of(table).stream());
          }
        });
  }
}
