package io.voltlake.sink.commit;

/**
 * A stretch of one partition's sequence numbers, and the export times of their rows.
 *
 * @param missing how many numbers in the stretch never had a row
 * @param deleted how many of its rows another engine has since deleted
 */
public record Run(long first, long last, long earliest, long latest, long missing, long deleted) {
  /** A run of which nothing was deleted. */
  public Run(long first, long last, long earliest, long latest, long missing) {
    this(first, last, earliest, latest, missing, 0);
  }

  /** A run whose rows were all deleted. They were exported between the two times, in any order. */
  static Run deleted(long first, long last, long time, long otherTime) {
    return new Run(
        first, last, Math.min(time, otherTime), Math.max(time, otherTime), 0, last - first + 1);
  }

  static Run of(long sequence, long timestamp) {
    return new Run(sequence, sequence, timestamp, timestamp, 0);
  }

  long rows() {
    return last - first + 1 - missing;
  }

  boolean mayHold(long sequence, long timestamp) {
    return sequence >= first && sequence <= last && timestamp >= earliest && timestamp <= latest;
  }

  boolean isWithin(Run other) {
    return other.mayHold(first, earliest) && other.mayHold(last, latest);
  }

  boolean isAllDeleted() {
    return deleted == last - first + 1;
  }

  /** Whether the two share numbers and also times, so that neither can be a rewind of the other. */
  boolean coincidesWith(Run other) {
    return sharesNumbersWith(other)
        && other.earliest - Timeline.PAUSE <= latest
        && other.latest >= earliest - Timeline.PAUSE;
  }

  boolean sharesNumbersWith(Run other) {
    return first <= other.last && other.first <= last;
  }

  /** The smallest run that covers the numbers and the times of both. */
  Run merge(Run other) {
    long from = Math.min(first, other.first);
    long to = Math.max(last, other.last);
    long unfilled = Math.max(0, to - from + 1 - rows() - other.rows());
    return new Run(
        from,
        to,
        Math.min(earliest, other.earliest),
        Math.max(latest, other.latest),
        unfilled,
        deleted + other.deleted);
  }

  /**
   * Whether the rows of both can have distinct numbers, as 1, 3, 5 and 2, 4, 6 do. A run always has
   * rows at its first and last numbers, so the two cannot share an end.
   */
  boolean mayInterleaveWith(Run other) {
    return first != other.first
        && last != other.last
        && first != other.last
        && last != other.first
        && rows() + other.rows() <= Math.max(last, other.last) - Math.min(first, other.first) + 1;
  }

  Run endingAt(long sequence, long timestamp) {
    return new Run(first, sequence, earliest, timestamp, missing, deleted);
  }
}
