package io.voltlake.sink.lake;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TurnQueueTest {
  @ParameterizedTest
  @CsvSource({"10000, 8, 3", "2000000, 30, 0", "2000000, 320, 80", "2000000, 5000, 100"})
  void waitsForOtherPartitionsOnlyWhenRoundTripsAreTheCost(
      long bytes, long tookMillis, long waitMillis) {
    assertThat(TurnQueue.lingerAfter(bytes, MILLISECONDS.toNanos(tookMillis)))
        .isEqualTo(MILLISECONDS.toNanos(waitMillis));
  }
}
