package io.voltlake.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.table.DeltaTable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Transfers across partitions. Each writes two entries that add up to zero, and one row to a
 * replicated table, so part of a transfer shows in either total.
 */
public final class Bank {
  public static final String DDL =
      """
      CREATE STREAM entries PARTITION ON COLUMN account EXPORT TO TARGET lake (
        account BIGINT NOT NULL, amount BIGINT NOT NULL, memo VARCHAR(100000));
      CREATE TABLE transfers EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE (
        id BIGINT NOT NULL PRIMARY KEY);
      CREATE PROCEDURE transfer AS BEGIN
        INSERT INTO entries (account, amount) VALUES (?, ?);
        INSERT INTO entries (account, amount) VALUES (?, ?);
        INSERT INTO transfers VALUES (?);
      END;
      """;

  /** Work that goes on while transfers run. */
  public interface Work {
    void run() throws Exception;
  }

  private final VoltCluster volt;
  private final Path lake;
  private final Random random = new Random(1);
  private long lastId;

  public Bank(VoltCluster volt, Path lake) {
    this.volt = volt;
    this.lake = lake;
    volt.ddl(DDL);
  }

  public void transfer(int count) {
    for (int i = 0; i < count; i++) {
      long amount = 1 + random.nextInt(1_000_000);
      volt.call("transfer", random.nextInt(100), -amount, random.nextInt(100), amount, ++lastId);
    }
  }

  /** Does the work under a steady load. A transfer that a fault interrupts is given up. */
  public void whileTransferring(Work work) throws Exception {
    AtomicBoolean stop = new AtomicBoolean();
    FutureTask<Long> load =
        new FutureTask<>(
            () -> {
              long failures = 0;
              while (!stop.get()) {
                try {
                  transfer(1);
                  // Leaves processor time for the servers that the tests keep starting.
                  LockSupport.parkNanos(2_000_000);
                } catch (RuntimeException interrupted) {
                  failures++;
                }
              }
              return failures;
            });
    new Thread(load, "transfers").start();
    try {
      work.run();
    } finally {
      stop.set(true);
      load.get();
    }
  }

  /** Waits for a cut that holds everything committed so far, and returns its rows. */
  public List<Map<String, Object>> awaitCut() {
    Instant now = Instant.now();
    SortedMap<Long, List<Map<String, Object>>> found =
        Site.patiently()
            .pollInterval(Duration.ofMillis(500))
            .alias("a cut through " + now)
            .until(
                this::cuts,
                cuts ->
                    !cuts.isEmpty()
                        && ((Instant) cuts.get(cuts.lastKey()).get(0).get("complete_through"))
                            .isAfter(now));
    return found.get(found.lastKey());
  }

  /** The rows of each cut, as Delta Kernel reads them. */
  public SortedMap<Long, List<Map<String, Object>>> cuts() {
    SortedMap<Long, List<Map<String, Object>>> cuts = new TreeMap<>();
    for (Map<String, Object> row : DeltaTable.rowsOf(lake.resolve("voltlake_cuts"))) {
      cuts.computeIfAbsent((Long) row.get("cut"), cut -> new ArrayList<>()).add(row);
    }
    return cuts;
  }

  /** Checks every cut that claims to be whole, and returns how many transfers each has. */
  public List<Long> checkWholeCuts() {
    SortedMap<Long, List<Map<String, Object>>> cuts = cuts();
    List<Map<String, Object>> entries = DeltaTable.rowsOf(lake.resolve("entries"));
    List<Map<String, Object>> transfers = DeltaTable.rowsOf(lake.resolve("transfers"));
    List<Long> sizes = new ArrayList<>();
    cuts.forEach(
        (number, cut) -> {
          if ((Boolean) cut.get(0).get("whole")) {
            List<Map<String, Object>> settled = within(cut, "entries", entries);
            int count = within(cut, "transfers", transfers).size();
            assertThat(settled.stream().mapToLong(row -> (Long) row.get("amount")).sum())
                .as("the balance at cut " + number)
                .isZero();
            assertThat(settled.size()).as("entries at cut " + number).isEqualTo(2 * count);
            sizes.add((long) count);
          }
        });
    return sizes;
  }

  public long transfersInVoltDb() {
    return volt.sql("SELECT count(*) FROM transfers").asScalarLong();
  }

  private static List<Map<String, Object>> within(
      List<Map<String, Object>> cut, String stream, List<Map<String, Object>> rows) {
    Map<Long, Map<String, Object>> positions = new TreeMap<>();
    cut.stream()
        .filter(position -> position.get("stream").equals(stream))
        .forEach(position -> positions.put((Long) position.get("volt_partition_id"), position));
    return rows.stream()
        .filter(
            row -> {
              Map<String, Object> at = positions.get((Long) row.get("volt_partition_id"));
              return (Long) row.get("volt_export_sequence_number")
                      <= (Long) at.get("last_sequence_number")
                  && !((Instant) row.get("volt_export_timestamp"))
                      .isAfter((Instant) at.get("exported_through"));
            })
        .toList();
  }
}
