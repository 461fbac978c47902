package io.voltlake.sink.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.kafka.TopicState.Range;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

class BookmarkTest {
  private static final Uuid ID = new Uuid(-1, 2);

  @Test
  void aNewTableStartsAtTheOldestMessage() throws Refusal {
    assertThat(resume(Map.of(), 0, ID, new Range(40, 50)).offset(0)).isEqualTo(40);
  }

  @Test
  void offsetZeroIsProgressLikeAnyOther() throws Refusal {
    Map<String, Long> atZero = progress(0);
    assertThatThrownBy(() -> resume(atZero, 0, ID, new Range(3, 9)))
        .hasMessageContaining("partition 0 offsets 0 to 2");
  }

  @Test
  void namesWhatRetentionTookFromOldAndNewPartitions() throws Refusal {
    Map<String, Long> stored = progress(5, 5);
    assertThatThrownBy(
            () -> resume(stored, 0, ID, new Range(8, 9), new Range(5, 9), new Range(2, 9)))
        .hasMessageContaining("partition 0 offsets 5 to 7, partition 2 offsets 0 to 1.")
        .hasMessageContaining("stream.orders.kafka.reread=1");
  }

  @Test
  void readsAPartitionAgainThatEndsBeforeTheTablesOffset() throws Refusal {
    Bookmark again = resume(progress(5, 5), 0, ID, new Range(2, 4), new Range(0, 9));

    assertThat(again.truncated()).containsExactly(0);
    assertThat(List.of(again.offset(0), again.offset(1))).containsExactly(2L, 5L);
  }

  @Test
  void findsTheLastMessageReadAtAnyOffsetWhileKafkaHasIt() throws Refusal {
    long last = (7L << 32) - 1;
    Bookmark read = resume(Map.of(), 0, ID, new Range(0, 0));
    read.noteLastRead(new Message(0, last, 1, null, null));
    read.moveTo(0, last + 3);

    assertThat(read.lastRead(0, new TopicState("t", ID, List.of(new Range(last, last + 3)))))
        .hasValue(last);
    assertThat(read.lastRead(0, new TopicState("t", ID, List.of(new Range(last + 1, last + 3)))))
        .isEmpty();
  }

  @Test
  void rereadsOnceAndClearsPartitionsThatAreGone() throws Refusal {
    Uuid recreated = new Uuid(3, 4);
    Bookmark again = resume(progress(5, 5), 1, recreated, new Range(0, 9));
    assertThat(again.toProgress())
        .containsEntry("kafka.offset.0", 0L)
        .containsEntry("kafka.offset.1", 0L);

    again.moveTo(0, 9);
    assertThat(resume(again.toProgress(), 1, recreated, new Range(0, 9)).offset(0)).isEqualTo(9);
    assertThatThrownBy(() -> resume(again.toProgress(), 0, ID, new Range(0, 9)))
        .hasMessageContaining("was recreated")
        .hasMessageContaining("kafka.reread=2");
  }

  private static Map<String, Long> progress(long... offsets) throws Refusal {
    Range[] ranges =
        LongStream.of(offsets).mapToObj(offset -> new Range(offset, offset)).toArray(Range[]::new);
    return resume(Map.of(), 0, ID, ranges).toProgress();
  }

  private static Bookmark resume(Map<String, Long> progress, long reread, Uuid id, Range... ranges)
      throws Refusal {
    return Bookmark.resume(
        "orders", progress, new TopicState("voltdbexportORDERS", id, List.of(ranges)), reread);
  }
}
