package io.voltlake.sink.lake;

import io.voltlake.sink.commit.Refusal;
import java.time.Duration;
import java.util.Optional;

/** Hears what a lake does. It is called on the tables' threads, so it must be quick. */
public interface LakeObserver {
  LakeObserver NONE = new LakeObserver() {};

  /**
   * Batches were acknowledged, so any earlier failure of this stream is over.
   *
   * @param latency from the start of the commit to its end
   * @param freshness the age of the oldest row when it became visible, if rows were stored
   */
  default void committed(
      String stream, long stored, long repeats, Duration latency, Optional<Duration> freshness) {}

  /** Batches were refused, or the table could not be claimed. The lake has logged it. */
  default void failed(String stream, Refusal refusal) {}

  /** The table was opened or has a new version. */
  default void changed(TableStatus status) {}
}
