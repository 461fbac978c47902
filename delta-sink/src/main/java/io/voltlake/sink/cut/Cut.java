package io.voltlake.sink.cut;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A point in VoltDB's serial order, and what the lake holds up to it.
 *
 * @param number rises from cut to cut, and may skip values
 * @param completeThrough every transaction that committed before this time is in the cut
 * @param databaseStarted when the cluster started. A recovery changes it, and a failover does not
 * @param whole whether the rows up to the positions are exactly VoltDB's: none is missing, and none
 *     that VoltDB rolled back is among them
 * @param permanent whether the cuts table keeps this cut for ever
 */
public record Cut(
    long number,
    Instant completeThrough,
    Instant databaseStarted,
    boolean whole,
    boolean permanent,
    List<Position> positions) {
  /** The first cut of each such period is permanent, which covers midnight in every time zone. */
  private static final Duration PERMANENT_EVERY = Duration.ofMinutes(15);

  /**
   * Where one partition of one stream is. Its rows in the cut are those numbered up to {@code
   * lastSequence} and exported up to {@code exportedThrough}, less any that were rolled back.
   *
   * @param partition as the rows name it, so 16383 for a replicated table
   * @param exportedThrough in microseconds. It keeps out rows that reuse the numbers later
   * @param missingRows of all numbers from 1 to {@code lastSequence}, how many have no row
   * @param rolledBackRows rows in the table that VoltDB no longer has, and nobody has retracted
   * @param storedSequence the table's last number, ignoring rows committed after the cut. Below
   *     {@code lastSequence} the last rows were lost, and above it they were rolled back
   * @param tableVersion a version of the stream's table that holds all those rows, if it exists
   * @param mirrorVersion the version of the stream's mirror that equals this cut, if there is one
   */
  public record Position(
      String stream,
      long partition,
      long lastSequence,
      long exportedThrough,
      long missingRows,
      long rolledBackRows,
      long storedSequence,
      OptionalLong tableVersion,
      OptionalLong mirrorVersion) {
    public Position withMirrorVersion(OptionalLong version) {
      return new Position(
          stream,
          partition,
          lastSequence,
          exportedThrough,
          missingRows,
          rolledBackRows,
          storedSequence,
          tableVersion,
          version);
    }

    /**
     * Whether this has the same rows as the same partition in an earlier cut, and lacks the same.
     */
    boolean repeats(Position earlier) {
      return lastSequence == earlier.lastSequence
          // While rows are missing, that time is the barrier's, which moves with each cut.
          && (missingRows > 0 || exportedThrough == earlier.exportedThrough)
          && missingRows == earlier.missingRows
          && rolledBackRows == earlier.rolledBackRows
          && storedSequence == earlier.storedSequence;
    }
  }

  public Cut {
    positions = List.copyOf(positions);
  }

  /** The positions of one stream; none if the cut does not cover it. */
  public List<Position> of(String stream) {
    return positions.stream().filter(position -> position.stream().equals(stream)).toList();
  }

  public Optional<Position> of(String stream, long partition) {
    return of(stream).stream().filter(position -> position.partition() == partition).findAny();
  }

  public Cut withPositions(List<Position> others) {
    return new Cut(number, completeThrough, databaseStarted, whole, permanent, others);
  }

  public long missingRows() {
    return positions.stream().mapToLong(Position::missingRows).sum();
  }

  public long rolledBackRows() {
    return positions.stream().mapToLong(Position::rolledBackRows).sum();
  }

  /** Those of some streams whose every position repeats that in an earlier cut. */
  Set<String> streamsThatRepeat(Cut earlier, Set<String> streams) {
    Map<Source, Position> before = earlier.bySource();
    Set<String> same = new HashSet<>(streams);
    bySource()
        .forEach(
            (source, position) -> {
              Position old = before.get(source);
              if (old == null || !position.repeats(old)) {
                same.remove(source.stream());
              }
            });
    return same;
  }

  /** This cut, with the mirrors' versions that an earlier cut has for some streams. */
  Cut withMirrorVersionsOf(Cut earlier, Set<String> streams) {
    Map<String, OptionalLong> versions = new HashMap<>();
    earlier.positions.forEach(
        position -> versions.put(position.stream(), position.mirrorVersion()));
    versions.keySet().retainAll(streams);
    return withPositions(
        positions.stream()
            .map(
                at ->
                    at.withMirrorVersion(versions.getOrDefault(at.stream(), OptionalLong.empty())))
            .toList());
  }

  private Map<Source, Position> bySource() {
    return positions.stream()
        .collect(Collectors.toMap(at -> new Source(at.stream(), at.partition()), at -> at));
  }

  /** Whether two times have the same first permanent cut before them. */
  static boolean inSamePeriod(Instant one, Instant other) {
    long period = PERMANENT_EVERY.toSeconds();
    return one.getEpochSecond() / period == other.getEpochSecond() / period;
  }
}
