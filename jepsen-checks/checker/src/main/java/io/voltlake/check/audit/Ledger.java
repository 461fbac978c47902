package io.voltlake.check.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.table.DeltaTable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The writer's record of the rows that it committed, as docs/format.md defines it. The audit
 * compares the rows that it reads with this record.
 *
 * @param complete the export time up to which the source has nothing more to deliver
 * @param retractedUpTo for each partition, the export time of the newest row that was retracted
 */
record Ledger(Map<Long, List<Run>> partitions, long complete, Map<Long, Long> retractedUpTo) {
  private static final ObjectMapper JSON = new ObjectMapper();

  record Run(long first, long last, long earliest, long latest, long missing) {
    long rows() {
      return last - first + 1 - missing;
    }

    boolean mayHold(Identity row) {
      return row.sequence() >= first
          && row.sequence() <= last
          && row.timestamp() >= earliest
          && row.timestamp() <= latest;
    }

    /** How many of the numbers {@code from} to {@code to} lie in this run. */
    long overlap(long from, long to) {
      return Math.max(0, Math.min(last, to) - Math.max(first, from) + 1);
    }
  }

  /** Empty if the table names no ledger. */
  static Optional<Ledger> of(DeltaTable table) throws IOException {
    Optional<Long> name = table.txn("voltlake.ledger");
    if (name.isEmpty()) {
      return Optional.empty();
    }
    Map<Long, List<Run>> partitions = new TreeMap<>();
    Map<Long, Long> retractedUpTo = new TreeMap<>();
    boolean retractions = table.txn("voltlake.retracted").isPresent();
    try (InputStream file = table.location().open("_voltlake/ledger/" + name.get() + ".json")) {
      for (var partition : JSON.readTree(file).required("partitions").properties()) {
        String slots = "voltlake.partition." + partition.getKey();
        List<Run> runs = new ArrayList<>();
        for (JsonNode run : partition.getValue()) {
          boolean open = runs.size() == partition.getValue().size() - 1;
          runs.add(
              run(
                  run,
                  open ? table.txn(slots + ".sequence") : Optional.empty(),
                  open ? table.txn(slots + ".timestamp") : Optional.empty()));
        }
        long id = Long.parseLong(partition.getKey());
        partitions.put(id, runs);
        if (retractions) {
          table.txn(slots + ".retracted").ifPresent(time -> retractedUpTo.put(id, time));
        }
      }
    }
    return Optional.of(
        new Ledger(
            partitions, table.txn("voltlake.complete").orElse(Long.MIN_VALUE), retractedUpTo));
  }

  /** The runs of expired rows, which are stored like a ledger under the name in a slot. */
  static Map<Long, List<Run>> expired(DeltaTable table, String slot) throws IOException {
    Map<Long, List<Run>> partitions = new TreeMap<>();
    Optional<Long> name = table.txn(slot);
    if (name.isPresent()) {
      try (InputStream file = table.location().open("_voltlake/ledger/" + name.get() + ".json")) {
        for (var partition : JSON.readTree(file).required("partitions").properties()) {
          partitions.put(
              Long.parseLong(partition.getKey()),
              partition
                  .getValue()
                  .valueStream()
                  .map(run -> run(run, Optional.empty(), Optional.empty()))
                  .toList());
        }
      }
    }
    return partitions;
  }

  /** Whether a row is so old that a retraction may have dealt with its life of the database. */
  boolean predatesRetraction(Identity row) {
    return row.timestamp() <= retractedUpTo.getOrDefault(row.partition(), Long.MIN_VALUE);
  }

  private static Run run(JsonNode stored, Optional<Long> last, Optional<Long> latest) {
    return new Run(
        stored.required("first").asLong(),
        last.orElse(stored.required("last").asLong()),
        stored.required("earliest").asLong(),
        latest.orElse(stored.required("latest").asLong()),
        stored.path("missing").asLong());
  }

  boolean mayHold(Identity row) {
    return runs(row.partition()).stream().anyMatch(run -> run.mayHold(row));
  }

  /** Whether the source may still deliver rows that belong before this one. */
  boolean isOpenBefore(Identity next) {
    return next.timestamp() > complete;
  }

  /**
   * How many rows with numbers from {@code first} up to that row were certainly committed and not
   * retracted. Retraction takes only the end of a run, so it spares a run that goes on to that row.
   */
  long committedBefore(long first, Identity next) {
    long retracted = retractedUpTo.getOrDefault(next.partition(), Long.MIN_VALUE);
    return runs(next.partition()).stream()
        .filter(run -> run.missing() == 0 && (run.earliest() > retracted || run.mayHold(next)))
        .mapToLong(run -> run.overlap(first, next.sequence() - 1))
        .sum();
  }

  /** Whether the partition has come as far as this number, with no hole that may yet close. */
  boolean reaches(long partition, long sequence) {
    long reached = 0;
    for (Run run : runs(partition)) {
      boolean holes = run.first() > reached + 1 || run.missing() > 0;
      if (holes && run.earliest() > complete && reached < sequence) {
        return false;
      }
      reached = run.last();
    }
    return reached >= sequence;
  }

  /** How many rows were ever committed, including any that were taken out later. */
  long rows() {
    return partitions.values().stream().flatMap(List::stream).mapToLong(Run::rows).sum();
  }

  private List<Run> runs(long partition) {
    return partitions.getOrDefault(partition, List.of());
  }
}
