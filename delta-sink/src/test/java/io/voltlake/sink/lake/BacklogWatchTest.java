package io.voltlake.sink.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.commit.Rows;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BacklogWatchTest {
  private static List<String> advice(long intervalMillis, long answerMillis) {
    BacklogWatch watch = new BacklogWatch();
    return LongStream.rangeClosed(1, 30)
        .mapToObj(
            block ->
                Rows.of(List.of(new Rows.Id(0, block, Rows.START + block * intervalMillis * 1000))))
        .flatMap(block -> watch.answered(block, Duration.ofMillis(answerMillis)).stream())
        .toList();
  }

  @Test
  void namesAnIntervalWhenCommitsTakeNearlyAsLongAsTheCurrentOne() {
    assertThat(advice(250, 320))
        .singleElement()
        .asString()
        .contains("every 250 ms", "takes 320 ms", "interval=\"1000\"");
  }

  @Test
  void saysNothingWhileCommitsKeepUp() {
    assertThat(advice(1000, 320)).isEmpty();
  }
}
