package io.voltlake.check.bank;

import static java.util.Objects.requireNonNull;

import io.voltlake.check.table.TableLocation;
import io.voltlake.check.table.TableRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * A cut as the daemon published it. Times are in microseconds.
 *
 * @param mirrorVersion the version of the accounts' mirror that is said to equal it
 */
record Cut(
    long number,
    long completeThrough,
    long databaseStarted,
    boolean whole,
    OptionalLong mirrorVersion,
    List<Position> positions) {

  private static final List<String> COLUMNS =
      List.of(
          "cut",
          "complete_through",
          "database_started",
          "whole",
          "mirror_version",
          "stream",
          "volt_partition_id",
          "last_sequence_number",
          "exported_through",
          "missing_rows");

  /** Every cut in the table, oldest first. */
  static List<Cut> readAll(TableLocation location) {
    Map<Long, Cut> cuts = new TreeMap<>();
    location
        .find()
        .ifPresent(
            table -> table.scan(COLUMNS, row -> cuts.merge(row.getLong(0), of(row), Cut::with)));
    return List.copyOf(cuts.values());
  }

  boolean admitsMissingRows() {
    return positions.stream().anyMatch(position -> position.missingRows() > 0);
  }

  private static Cut of(TableRow row) {
    return new Cut(
        row.getLong(0),
        row.getLong(1),
        row.getLong(2),
        (Boolean) requireNonNull(row.get(3)),
        row.isNull(4) ? OptionalLong.empty() : OptionalLong.of(row.getLong(4)),
        List.of(
            new Position(
                String.valueOf(row.get(5)),
                row.getLong(6),
                row.getLong(7),
                row.getLong(8),
                row.getLong(9))));
  }

  private Cut with(Cut other) {
    List<Position> both = new ArrayList<>(positions);
    both.addAll(other.positions);
    return new Cut(
        number,
        completeThrough,
        databaseStarted,
        whole || other.whole,
        mirrorVersion.isPresent() ? mirrorVersion : other.mirrorVersion,
        both);
  }
}
