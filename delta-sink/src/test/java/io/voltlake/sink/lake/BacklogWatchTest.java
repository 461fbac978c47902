package io.voltlake.sink.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.commit.Rows;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BacklogWatchTest {
  private static List<String> advice(long intervalMillis, long answerMillis) {
    return advice(intervalMillis, answerMillis, Math.max(intervalMillis, answerMillis));
  }

  private static List<String> advice(long intervalMillis, long answerMillis, long arrivalMillis) {
    AtomicLong nanos = new AtomicLong();
    BacklogWatch watch = new BacklogWatch(() -> nanos.addAndGet(arrivalMillis * 1_000_000));
    return LongStream.rangeClosed(1, 30)
        .mapToObj(
            block ->
                Rows.of(List.of(new Rows.Id(0, block, Rows.START + block * intervalMillis * 1000))))
        .flatMap(block -> watch.answered(block, Duration.ofMillis(answerMillis)).stream())
        .toList();
  }

  @Test
  void namesTheMinimumWhenCommitsTakeAsLongAsVoltDbTakesToCutABlock() {
    assertThat(advice(250, 320))
        .singleElement()
        .asString()
        .contains("every 250 ms", "takes 320 ms", "flushinterval minimum=\"1000\"");
  }

  @Test
  void givesNoExportIntervalWhenADeepQueueCutsABlockAtEveryTick() {
    assertThat(advice(20, 30))
        .singleElement()
        .asString()
        .contains("flushinterval minimum=\"250\"", "Keep the export interval")
        .doesNotContain("interval=");
  }

  @Test
  void saysNothingWhenBlocksComeASecondApartThoughTheirTransactionsWereQueuedTogether() {
    assertThat(advice(5, 30, 1000)).isEmpty();
  }

  @Test
  void saysNothingWhileCommitsKeepUp() {
    assertThat(advice(1000, 320)).isEmpty();
  }
}
