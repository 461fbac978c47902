package io.voltlake.connector.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogThrottleTest {
  private final AtomicLong now = new AtomicLong();
  private final LogThrottle throttle = new LogThrottle(Duration.ofNanos(60), now::get);

  @Test
  void admitsEachKindOnceAnInterval() {
    assertThat(throttle.admits("refused")).isTrue();
    now.set(59);
    assertThat(throttle.admits("refused")).isFalse();
    assertThat(throttle.admits("silent")).isTrue();
    now.set(60);
    assertThat(throttle.admits("refused")).isTrue();
  }

  @Test
  void endlessKindsDoNotFloodEither() {
    assertThat(IntStream.range(0, 5000).filter(kind -> throttle.admits("peer " + kind)))
        .hasSize(128);
  }
}
