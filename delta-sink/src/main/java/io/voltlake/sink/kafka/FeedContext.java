package io.voltlake.sink.kafka;

import io.voltlake.sink.commit.Sink;
import io.voltlake.sink.config.Settings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/**
 * What all feeds share.
 *
 * @param describe asks Kafka about a topic
 * @param answers gains a permit whenever something that a feed waits for is done
 */
record FeedContext(
    Settings settings,
    Sink sink,
    Function<String, CompletableFuture<TopicState>> describe,
    Decoders decoders,
    Health health,
    Semaphore answers) {
  @SuppressWarnings("FutureReturnValueIgnored") // The feed reads the outcome from the original.
  void wakeWhenDone(CompletableFuture<?> awaited) {
    awaited.whenComplete((value, failure) -> answers.release());
  }
}
