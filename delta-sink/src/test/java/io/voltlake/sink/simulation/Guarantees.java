package io.voltlake.sink.simulation;

import static io.voltlake.sink.simulation.SimulatedVolt.STREAM;
import static io.voltlake.sink.simulation.TableHistory.idOf;

import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Rows.Id;
import io.voltlake.sink.commit.Table;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.delta.DeltaTableLog;
import io.voltlake.sink.parquet.Compression;
import io.voltlake.sink.parquet.ParquetFiles;
import io.voltlake.sink.simulation.SimulatedVolt.Row;
import io.voltlake.sink.simulation.TableHistory.Commit;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Checks that the stream's table holds each row once: at each commit, each answer and the end. */
final class Guarantees implements Actor {
  private final World world;
  private final SimulatedVolt volt;
  private final TableHistory table;
  private final Set<Id> acknowledged = new HashSet<>();
  private final Set<Id> retracted = new HashSet<>();
  private final Set<Id> erasedOrExpired = new HashSet<>();
  private final PersonalData personalData;

  /** For each row that another engine took out, the version that last did so. */
  private final Map<Id, Long> removedByOthers = new HashMap<>();

  private Set<Id> stored = Set.of();
  private Set<Id> inSideTable = Set.of();

  Guarantees(World world, SimulatedVolt volt) {
    this.personalData = new PersonalData(world, volt);
    this.world = world;
    this.volt = volt;
    this.table = world.table(STREAM);
  }

  @Override
  public void start() {
    personalData.start();
    table.onCommit(this::check);
    world.table(STREAM + "_retracted").onCommit(commit -> inSideTable = checkRows(commit));
  }

  private void check(Commit commit) {
    Set<Id> before = stored;
    stored = checkRows(commit);
    for (Id row : before) {
      if (stored.contains(row)) {
        continue;
      } else if (commit.purpose().isEmpty()) {
        removedByOthers.put(row, commit.version());
      } else if (personalData.allowsRemoval(commit.purpose(), row)) {
        erasedOrExpired.add(row);
      } else {
        world.require(
            commit.purpose().equals("retract")
                && (inSideTable.contains(row) || personalData.isListedAsErased(row)),
            "lost: a commit removed rows");
        world.require(volt.rolledBack().contains(row), "lost: a row that stands was retracted");
        retracted.add(row);
      }
    }
    world.require(
        commit.purpose().isEmpty()
            || stored.stream().noneMatch(row -> retracted.contains(row) && !before.contains(row)),
        "duplicate: a retracted row came back");
    world.require(
        Collections.disjoint(stored, erasedOrExpired),
        "duplicate: an erased or expired row came back");
  }

  private Set<Id> checkRows(Commit commit) {
    Set<Id> ids = new HashSet<>();
    for (Map<String, Object> row : commit.rows()) {
      Row exported = volt.exported().get(idOf(row));
      world.require(ids.add(idOf(row)), "duplicate: a row is stored twice");
      world.require(exported != null, "phantom: a row was never exported");
      if (exported != null && !PersonalData.stored(exported.values()).equals(ownValues(row))) {
        world.require(false, "changed: " + exported.values() + " is stored as " + row);
      }
    }
    return ids;
  }

  /** The stream's own values, under the names that they had before a migration set them aside. */
  private static Map<String, Object> ownValues(Map<String, Object> row) {
    Map<String, Object> values = new TreeMap<>();
    row.forEach((name, value) -> values.merge(name.split("_")[0], value, List::of));
    values.remove("volt");
    return values;
  }

  /** Rows that were sent when the table had version {@code sentAt} got this answer. */
  void acknowledged(List<Row> rows, long sentAt, Receipt receipt) {
    for (Row row : rows) {
      acknowledged.add(row.id());
      world.require(
          isAccountedFor(row.id(), sentAt), "lost: acknowledged rows are not in the table");
    }
    long added =
        table.at(receipt.version()).rows().size() - table.at(receipt.version() - 1).rows().size();
    world.require(
        receipt.stored() == 0 || added >= receipt.stored(),
        "lost: rows were acknowledged for a commit that no reader sees");
    if (receipt.repeats() > 0) {
      world.count("a repeat");
    }
  }

  /** Whether a row is stored or retracted, or another engine took it out after this version. */
  boolean isAccountedFor(Id row, long since) {
    return stored.contains(row)
        || retracted.contains(row)
        || erasedOrExpired.contains(row)
        || removedByOthers.getOrDefault(row, Long.MIN_VALUE) > since
        || (removedByOthers.containsKey(row) && inSideTable.contains(row));
  }

  Set<Id> stored() {
    return stored;
  }

  @Override
  public void checkAtEnd() throws IOException {
    ObjectStore store = world.bucket.reliable().at(STREAM);
    DeltaTableLog log = new DeltaTableLog(store, InstantSource.system());
    TableState state = log.state().orElseThrow();
    world.require(
        state.version() == table.latest().version()
            && state.files().keySet().equals(table.latest().files().keySet())
            && state.slots().equals(table.latest().slots()),
        "lost: the log reads differently from how it was written");
    if (!removedByOthers.isEmpty() || !acknowledged.equals(volt.exported().keySet())) {
      return; // Then there are holes which VoltDB did not make.
    }
    world.count("a count of gaps and rewinds");
    Ledger ledger = new Table(log, new ParquetFiles(store, Compression.NONE)).ledger(state);
    world.require(
        ledger.rewinds(state.slots()).isEmpty() == volt.rolledBack().isEmpty(),
        "report: a rewind was swallowed or invented: " + ledger);
    long missing = ledger.gaps(Long.MAX_VALUE).stream().mapToLong(Gap::rows).sum();
    world.require(
        missing == volt.skipped(),
        "report: gaps of " + missing + " rows, not " + volt.skipped() + ": " + ledger);
  }
}
