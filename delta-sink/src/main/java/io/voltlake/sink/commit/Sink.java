package io.voltlake.sink.commit;

import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Where every source hands its rows. Safe for many threads. */
public interface Sink {
  /**
   * Stores the batch's new rows and its progress in one commit, without blocking. The future
   * completes once that commit is durable, and only then may the source be acknowledged. Otherwise
   * it fails with a {@link Refusal}, and the batch may or may not be stored: submitting it again is
   * always safe. The caller bounds the bytes that it has in flight.
   */
  CompletableFuture<Receipt> submit(Batch batch);

  /** The progress committed to a stream's table so far; empty if there is no table yet. */
  CompletableFuture<Map<String, Long>> progress(String stream);
}
