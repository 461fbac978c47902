package io.voltlake.sink.admin;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Sink;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Counts the batches in flight. A commit that hangs raises no error, so only this shows it. */
record MonitoredSink(Sink sink, Monitor monitor) implements Sink {
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The caller gets the same outcome.
  public CompletableFuture<Receipt> submit(Batch batch) {
    CompletableFuture<Receipt> answer = sink.submit(batch);
    if (monitor.isWriter() && !answer.isDone()) {
      StreamHealth stream = monitor.meters(batch.stream()).health();
      stream.submitted();
      answer.whenComplete((receipt, failure) -> stream.answered());
    }
    return answer;
  }

  @Override
  public CompletableFuture<Map<String, Long>> progress(String stream) {
    return sink.progress(stream);
  }
}
