package io.voltlake.check.run;

import io.voltlake.check.audit.Audit;
import io.voltlake.check.audit.AuditReport;
import io.voltlake.check.audit.Fault;
import io.voltlake.check.bank.BankJudge;
import io.voltlake.check.bank.Books;
import io.voltlake.check.blame.Attribution;
import io.voltlake.check.blame.Evidence;
import io.voltlake.check.blame.Finding;
import io.voltlake.check.check.Verdict;
import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.history.History;
import io.voltlake.check.history.HistoryReader;
import io.voltlake.check.history.IdTable;
import io.voltlake.check.history.Operation;
import io.voltlake.check.history.Writes;
import io.voltlake.check.pipeline.Store;
import io.voltlake.check.pipeline.StoredRows;
import io.voltlake.check.report.Chronicle;
import io.voltlake.check.report.RunResult;
import io.voltlake.check.report.StreamResult;
import io.voltlake.check.table.TableLocation;
import io.voltlake.check.witness.Deliveries;
import io.voltlake.check.workload.Bank;
import io.voltlake.check.workload.Workload;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Judges a finished run from the evidence in its folder. */
final class Judge {
  /**
   * An audit cannot tell whether VoltDB or the sink caused these faults, so the witness judges
   * them.
   */
  private static final Set<Fault> JUDGED_BY_WITNESS =
      Set.of(Fault.GAP, Fault.REWIND, Fault.REPEATED_ROW);

  private final RunFolder folder;
  private final Chronicle chronicle;
  private final LongList exportMillis = new LongArrayList();

  private Judge(RunFolder folder) throws IOException {
    this.folder = folder;
    this.chronicle = folder.readChronicle();
  }

  static RunResult judge(RunFolder folder) throws IOException {
    return new Judge(folder).judge();
  }

  private RunResult judge() throws IOException {
    List<StreamResult> streams = new ArrayList<>();
    try (Store store = Store.open(folder.root(), chronicle.minio())) {
      for (Workload workload : Plan.workloads(folder.hasBank())) {
        streams.add(judge(workload, store.table(workload.stream())));
      }
      Optional<Books> books = folder.readBooks();
      if (books.isPresent()) {
        streams.add(judgeAccounts(store.table(Bank.ACCOUNTS)));
        streams.addAll(BankJudge.judge(store::table, books.get()));
      }
    }
    return new RunResult(chronicle, streams, lag());
  }

  private StreamResult judge(Workload workload, TableLocation table) throws IOException {
    History history = HistoryReader.read(folder.history(workload));
    Deliveries deliveries = Deliveries.read(folder.witness(), workload.stream());
    StoredRows stored;
    try {
      stored = StoredRows.read(table);
    } catch (RuntimeException e) {
      return unreadable(workload.stream(), e);
    }
    stored.rows().forEach(row -> exportMillis.add(row.micros() / 1000));
    Verdict verdict = stored.judge(history);
    LongSet inDatabase = ids(history.databaseRead().orElseGet(IdTable::new), row -> true);
    Writes writes = history.writes();
    LongSet failed = ids(writes.rows(), row -> writes.outcome(row) == Operation.Type.FAIL);
    boolean settled = chronicle.drained() && history.databaseRead().isPresent();
    Evidence evidence =
        new Evidence(
            deliveries,
            stored.rows(),
            inDatabase::contains,
            failed::contains,
            settled,
            chronicle.cycles());

    Map<String, Long> totals = new LinkedHashMap<>();
    Verdict.Totals counted = verdict.totals();
    totals.put("rows confirmed", counted.confirmed());
    totals.put("failed", (long) failed.size());
    totals.put("indeterminate", counted.attempted() - counted.confirmed() - failed.size());
    totals.put("in VoltDB", counted.inDatabase());
    List<String> defects = inspect(table, evidence, totals);
    List<Finding> findings = Attribution.of(verdict::ids, evidence);
    return new StreamResult(workload.stream(), totals, findings, defects, verdict.doubts());
  }

  /** No history names the changes to accounts, so only the witness judges their table. */
  private StreamResult judgeAccounts(TableLocation table) throws IOException {
    Deliveries deliveries = Deliveries.read(folder.witness(), Bank.ACCOUNTS);
    StoredRows stored;
    try {
      stored = StoredRows.read(table);
    } catch (RuntimeException e) {
      return unreadable(Bank.ACCOUNTS, e);
    }
    Evidence evidence =
        new Evidence(deliveries, stored.rows(), id -> true, id -> false, chronicle.drained());
    Map<String, Long> totals = new LinkedHashMap<>();
    List<String> defects = inspect(table, evidence, totals);
    List<Finding> findings = Attribution.of(anomaly -> List.of(), evidence);
    return new StreamResult(Bank.ACCOUNTS, totals, findings, defects, List.of());
  }

  private static StreamResult unreadable(String stream, RuntimeException cause) {
    List<String> defect = List.of("The table cannot be read: " + cause);
    return new StreamResult(stream, Map.of(), List.of(), defect, List.of());
  }

  /**
   * Audits the table, adds its figures and the witness's to the totals, and returns its defects.
   */
  private static List<String> inspect(
      TableLocation table, Evidence evidence, Map<String, Long> totals) throws IOException {
    Deliveries deliveries = evidence.deliveries();
    totals.put("delivered", (long) deliveries.delivered().size());
    totals.put("redelivered", deliveries.repeats());
    totals.put("acknowledged", (long) deliveries.acknowledged().size());
    totals.put("in the lake", (long) evidence.stored().size());
    List<String> defects = new ArrayList<>();
    if (table.find().isPresent()) {
      AuditReport audit = audit(table);
      totals.put("commits", audit.figure("version") + 1);
      totals.put("gaps", audit.count(Fault.GAP));
      totals.put("rewinds", audit.count(Fault.REWIND));
      audit.faults().stream()
          .filter(fault -> !JUDGED_BY_WITNESS.contains(fault))
          .forEach(fault -> defects.add(fault.label() + ": " + audit.examples(fault).get(0)));
    }
    return defects;
  }

  private static AuditReport audit(TableLocation table) throws IOException {
    try {
      return Audit.of(table);
    } catch (InterruptedException e) {
      throw Waiting.interrupted(e);
    }
  }

  /** Takes rows to arrive oldest first: with n stored, the lag is the age of the next. */
  private List<Double> lag() {
    long[] times = exportMillis.longStream().sorted().toArray();
    return chronicle.samples().stream()
        .map(at -> at.stored() < times.length ? at.time() - times[(int) at.stored()] : 0)
        .map(millis -> Math.max(0, millis) / 1e3)
        .toList();
  }

  private static LongSet ids(IdTable table, IntPredicate row) {
    LongSet ids = new LongOpenHashSet();
    IntStream.range(0, table.size()).filter(row).mapToLong(table::id).forEach(ids::add);
    return ids;
  }
}
