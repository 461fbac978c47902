package io.voltlake.sink.admin;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Sink;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Notes which batches are unanswered, since a commit that hangs reports nothing by itself. */
record WatchedSink(Sink sink, Monitor monitor) implements Sink {
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The caller gets the same outcome.
  public CompletableFuture<Receipt> submit(Batch batch) {
    CompletableFuture<Receipt> answer = sink.submit(batch);
    if (monitor.isWriter() && !answer.isDone()) {
      StreamWatch stream = monitor.meters(batch.stream()).watch();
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
