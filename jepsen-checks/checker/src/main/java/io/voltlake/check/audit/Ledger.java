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
 * The writer's own account of the rows that it took in, as docs/format.md lays it out. The audit
 * holds the rows against it, and never takes its word that all is well.
 *
 * @param complete the export time up to which the source has nothing more to deliver
 * @param retracted how many rows an operator has moved out of the table
 */
record Ledger(Map<Long, List<Run>> partitions, long complete, long retracted) {
  private static final ObjectMapper JSON = new ObjectMapper();

  record Run(long first, long last, long earliest, long latest, long missing) {}

  /** Empty if the table names no ledger. */
  static Optional<Ledger> of(DeltaTable table) throws IOException {
    Optional<Long> id = table.txn("voltlake.ledger");
    if (id.isEmpty()) {
      return Optional.empty();
    }
    Map<Long, List<Run>> partitions = new TreeMap<>();
    try (InputStream file = table.location().open("_voltlake/ledger/" + id.get() + ".json")) {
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
        partitions.put(Long.valueOf(partition.getKey()), runs);
      }
    }
    return Optional.of(
        new Ledger(
            partitions,
            table.txn("voltlake.complete").orElse(Long.MIN_VALUE),
            table.txn("voltlake.retracted").orElse(0L)));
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
    for (Run run : runs(row.partition())) {
      if (row.sequence() >= run.first()
          && row.sequence() <= run.last()
          && row.timestamp() >= run.earliest()
          && row.timestamp() <= run.latest()) {
        return true;
      }
    }
    return false;
  }

  /** Whether the numbers from {@code first} up to that row may yet arrive. */
  boolean awaits(long first, Identity next) {
    return next.timestamp() > complete
        && runs(next.partition()).stream()
            .noneMatch(
                run ->
                    run.missing() == 0
                        && run.first() <= first
                        && run.last() >= next.sequence()
                        && run.latest() >= next.timestamp());
  }

  /** The sequence number at which the partition now ends. */
  long end(long partition) {
    List<Run> runs = runs(partition);
    return runs.isEmpty() ? 0 : runs.get(runs.size() - 1).last();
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

  /** At least so many rows should be in the table. */
  long rows() {
    return partitions.values().stream()
            .flatMap(List::stream)
            .mapToLong(run -> run.last() - run.first() + 1 - run.missing())
            .sum()
        - retracted;
  }

  private List<Run> runs(long partition) {
    return partitions.getOrDefault(partition, List.of());
  }
}
