package io.voltlake.sink.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.sink.commit.Refusal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;

/** A topic in memory, read by the production {@link Bookmark}, for the simulation. */
public final class SimulatedTopic<T> {
  private final List<List<T>> partitions;

  public SimulatedTopic(int count) {
    partitions = Stream.<List<T>>generate(ArrayList::new).limit(count).toList();
  }

  /** The messages by offset, to append to or to cut short. */
  public List<List<T>> partitions() {
    return partitions;
  }

  private TopicState state() {
    return new TopicState(
        "topic",
        new Uuid(1, 1),
        partitions.stream().map(messages -> new TopicState.Range(0, messages.size())).toList());
  }

  /** Goes on from a table's progress. */
  public Reader resume(Map<String, Long> progress) throws Refusal {
    return new Reader(Bookmark.resume("stream", progress, state(), 0));
  }

  /** A place in the topic. */
  public final class Reader {
    private final Bookmark bookmark;
    private boolean ended;

    private Reader(Bookmark bookmark) {
      this.bookmark = bookmark;
    }

    /** The next messages of a partition. Like a {@link Reading}, it ends at a truncation. */
    public List<T> read(int partition, int most) {
      List<T> messages = partitions.get(partition);
      OptionalLong last = bookmark.lastRead(partition, state());
      if (last.isPresent()
          && (last.getAsLong() >= messages.size()
              || !bookmark.isLastRead(message(partition, last.getAsLong())))) {
        bookmark.markTruncated(partition);
        ended = true;
        return List.of();
      }
      int from = (int) bookmark.offset(partition);
      int to = Math.min(messages.size(), from + most);
      if (to > from) {
        bookmark.moveTo(partition, to);
        bookmark.noteLastRead(message(partition, to - 1));
      }
      return List.copyOf(messages.subList(from, to));
    }

    private Message message(int partition, long offset) {
      byte[] value = partitions.get(partition).get((int) offset).toString().getBytes(UTF_8);
      return new Message(partition, offset, 0, null, ByteBuffer.wrap(value));
    }

    public boolean hasEnded() {
      return ended;
    }

    public Map<String, Long> progress() {
      return bookmark.toProgress();
    }
  }
}
