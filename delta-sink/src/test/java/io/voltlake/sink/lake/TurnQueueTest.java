package io.voltlake.sink.lake;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Rows;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TurnQueueTest {
  private static final Batch BATCH = Batch.inOrder("orders", Rows.sequence(1, 1, Rows.START));
  private static final Receipt RECEIPT = new Receipt(1, 1, 0);

  @ParameterizedTest
  @ValueSource(strings = {"thread", "commit", "task"})
  void answersWorkThatMeetsAnErrorAndGoesOn(String failing) {
    Set<String> armed = new HashSet<>(Set.of(failing));
    Consumer<String> step =
        name -> {
          if (armed.remove(name)) {
            throw new InternalError("planted");
          }
        };
    TurnQueue queue =
        new TurnQueue(
            new SystemPlatform() {
              @Override
              public Executor threads() {
                return work -> {
                  step.accept("thread");
                  work.run();
                };
              }
            },
            Optional::empty,
            group -> {
              step.accept("commit");
              WaitingBatches.batchesOf(group)
                  .forEach(waiting -> waiting.receipt().complete(RECEIPT));
            });
    CompletableFuture<Receipt> first = queue.add(BATCH);
    CompletableFuture<Boolean> task = new CompletableFuture<>();
    queue.add(
        refusal -> {
          step.accept("task");
          task.complete(refusal.isEmpty());
        });

    assertThat(first).isDone();
    assertThat(first.isCompletedExceptionally()).isEqualTo(!failing.equals("task"));
    assertThat(task).isCompletedWithValue(!failing.equals("task"));
    assertThat(queue.add(BATCH)).isCompletedWithValue(RECEIPT);
  }

  @ParameterizedTest
  @CsvSource({"10000, 8, 3", "2000000, 30, 0", "2000000, 320, 80", "2000000, 5000, 100"})
  void waitsForOtherPartitionsOnlyWhenRoundTripsAreTheCost(
      long bytes, long tookMillis, long waitMillis) {
    assertThat(WaitingBatches.lingerAfter(bytes, MILLISECONDS.toNanos(tookMillis)))
        .isEqualTo(MILLISECONDS.toNanos(waitMillis));
  }
}
