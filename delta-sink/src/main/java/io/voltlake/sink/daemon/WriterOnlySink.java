package io.voltlake.sink.daemon;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Sink;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Passes batches to the lake while this daemon is the writer. Otherwise it refuses them, so that
 * the source tries another daemon.
 */
final class WriterOnlySink implements Sink {
  private final AtomicBoolean asked = new AtomicBoolean();
  private volatile Optional<Sink> lake = Optional.empty();
  private volatile Optional<String> storeFailure = Optional.empty();

  /** Why the store cannot be used, if that is what keeps this daemon from being the writer. */
  void setStoreFailure(Optional<String> cause) {
    storeFailure = cause;
  }

  /** Whether a source has been sent elsewhere since the last call. */
  boolean wasAsked() {
    return asked.getAndSet(false);
  }

  void set(Optional<Sink> current) {
    lake = current;
  }

  @Override
  public CompletableFuture<Receipt> submit(Batch batch) {
    return lake.map(sink -> sink.submit(batch)).orElseGet(this::notWriter);
  }

  @Override
  public CompletableFuture<Map<String, Long>> progress(String stream) {
    return lake.map(sink -> sink.progress(stream)).orElseGet(this::notWriter);
  }

  private <T> CompletableFuture<T> notWriter() {
    asked.set(true);
    return CompletableFuture.failedFuture(
        new Refusal(
            Refusal.Reason.NOT_WRITER,
            storeFailure
                .map(cause -> "this daemon cannot write the lake: " + cause)
                .orElse("this daemon is a standby, not the writer")));
  }
}
