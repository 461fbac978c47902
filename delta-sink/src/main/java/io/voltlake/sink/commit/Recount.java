package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Marks in a ledger the rows that another engine has deleted, by reading the identities that are
 * left. They then show as a gap, and are not taken for a rewind if they are delivered again.
 *
 * <pre>
 * ledger before   1 ........................ 9
 * rows found      1  2  3        6  7
 * ledger after    1 ... 3 (4  5) 6  7 (8  9)     the runs in brackets are deleted
 * </pre>
 */
final class Recount {
  /** Past this many separate stretches, a run's deleted rows are only counted, to bound memory. */
  private static final int MAX_STRETCHES = 50_000;

  private final Map<Long, List<Found>> partitions = new HashMap<>();
  private int stretchCount;

  Recount(Ledger ledger) {
    ledger
        .partitions()
        .forEach((id, runs) -> partitions.put(id, runs.stream().map(Found::new).toList()));
  }

  /** Counts expired rows as found. They come first, as no stretch may lie inside another. */
  void add(Ledger expired) {
    expired
        .partitions()
        .forEach(
            (partition, runs) ->
                runs.forEach(run -> count(partitions.getOrDefault(partition, List.of()), run)));
  }

  void read(Collection<DataFile> files, DataFiles reader) throws IOException {
    for (DataFile file : files) {
      reader.read(file, IdentityRange.COLUMNS, range -> true, this::count);
    }
  }

  private void count(Block identities) {
    for (int row = 0; row < identities.rows(); row++) {
      if (!identities.column(0).isNull(row)
          && !identities.column(1).isNull(row)
          && !identities.column(2).isNull(row)) {
        count(
            partitions.getOrDefault(identities.column(0).getLong(row), List.of()),
            Run.of(identities.column(1).getLong(row), identities.column(2).getLong(row)));
      }
    }
  }

  /** A row that fits no run was added by the other engine, and is none of the ledger's business. */
  private static void count(List<Found> candidates, Run row) {
    Found best = null;
    for (Found candidate : candidates) {
      if (row.isWithin(candidate.run) || (best == null && candidate.run.coincidesWith(row))) {
        best = candidate;
      }
    }
    if (best != null) {
      best.add(row);
    }
  }

  Ledger result() {
    Map<Long, List<Run>> marked = new HashMap<>();
    partitions.forEach(
        (id, found) -> {
          List<Run> runs = found.stream().flatMap(each -> each.marked().stream()).toList();
          boolean same = runs.equals(found.stream().map(each -> each.run).toList());
          marked.put(id, same ? runs : RunMerger.merge(runs, List.of(), false));
        });
    return new Ledger(marked);
  }

  /** The rows found of one run. */
  private final class Found {
    private final Run run;
    private final NavigableMap<Long, Run> stretches = new TreeMap<>();
    private boolean exact;
    private long rows;
    private long earliest;
    private long latest;

    Found(Run run) {
      this.run = run;
      this.exact = run.missing() == 0;
      this.earliest = run.earliest();
      this.latest = run.latest();
    }

    void add(Run row) {
      rows += row.rows();
      earliest = Math.min(earliest, row.earliest());
      latest = Math.max(latest, row.latest());
      if (!exact) {
        return;
      }
      stretchCount -= stretches.size();
      Map.Entry<Long, Run> below = stretches.floorEntry(row.first());
      Run joined =
          below != null && below.getValue().last() >= row.first() - 1
              ? below.getValue().merge(row)
              : row;
      Run above = stretches.remove(joined.last() + 1);
      stretches.put(joined.first(), above == null ? joined : joined.merge(above));
      if (stretchCount + stretches.size() > MAX_STRETCHES) {
        exact = false;
        stretches.clear();
      }
      stretchCount += stretches.size();
    }

    List<Run> marked() {
      long present = exact ? stretches.values().stream().mapToLong(Run::rows).sum() : rows;
      long deleted = Math.max(0, run.rows() - present);
      if (!exact || deleted == 0) {
        return List.of(new Run(run.first(), run.last(), earliest, latest, run.missing(), deleted));
      }
      List<Run> pieces = new ArrayList<>();
      long next = run.first();
      long time = run.earliest();
      for (Run stretch : stretches.values()) {
        if (next < stretch.first()) {
          pieces.add(Run.deleted(next, stretch.first() - 1, time, stretch.earliest()));
        }
        pieces.add(stretch);
        next = stretch.last() + 1;
        time = stretch.latest();
      }
      if (next <= run.last()) {
        pieces.add(Run.deleted(next, run.last(), time, run.latest()));
      }
      return pieces;
    }
  }
}
