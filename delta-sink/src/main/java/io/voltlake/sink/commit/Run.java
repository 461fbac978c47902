package io.voltlake.sink.commit;

/**
 * A stretch of one partition's sequence numbers, and the export times of their rows.
 *
 * @param missing how many numbers in the stretch have no row
 */
public record Run(long first, long last, long earliest, long latest, long missing) {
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

  boolean sharesNumbersWith(Run other) {
    return first <= other.last && other.first <= last;
  }

  /** The smallest run that covers the numbers and the times of both. */
  Run merge(Run other) {
    long from = Math.min(first, other.first);
    long to = Math.max(last, other.last);
    long unfilled = Math.max(0, to - from + 1 - rows() - other.rows());
    return new Run(
        from, to, Math.min(earliest, other.earliest), Math.max(latest, other.latest), unfilled);
  }

  /** Whether the rows of both fit into their numbers. A run's first and last numbers have rows. */
  boolean mayInterleaveWith(Run other) {
    return first != other.first
        && last != other.last
        && first != other.last
        && last != other.first
        && rows() + other.rows() <= Math.max(last, other.last) - Math.min(first, other.first) + 1;
  }

  Run endingAt(long sequence, long timestamp) {
    return new Run(first, sequence, earliest, timestamp, missing);
  }
}
