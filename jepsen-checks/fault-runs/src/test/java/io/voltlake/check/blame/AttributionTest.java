package io.voltlake.check.blame;

import static io.voltlake.check.history.Operation.Type.FAIL;
import static io.voltlake.check.history.Operation.Type.INFO;
import static io.voltlake.check.history.Operation.Type.OK;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.check.Verdict;
import io.voltlake.check.history.Entries;
import io.voltlake.check.history.History;
import io.voltlake.check.history.HistoryReader;
import io.voltlake.check.history.HistoryWriter;
import io.voltlake.check.history.Operation;
import io.voltlake.check.nemesis.Cycle;
import io.voltlake.check.nemesis.FaultKind;
import io.voltlake.check.pipeline.StoredRows;
import io.voltlake.check.witness.Deliveries;
import io.voltlake.check.witness.ExportedRow;
import io.voltlake.check.witness.Journal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test tells the story of one transaction, of ids 1 and 2, through the real checker. */
class AttributionTest {
  private static final ExportedRow DEBIT = new ExportedRow(0, 1, 1000, 1, "debit");
  private static final ExportedRow CREDIT = new ExportedRow(0, 2, 1000, 2, "credit");
  private static final List<ExportedRow> BOTH = List.of(DEBIT, CREDIT);
  private static final List<ExportedRow> NONE = List.of();

  @TempDir Path dir;

  private Operation.Type outcome = OK;
  private boolean inDatabase = true;
  private List<ExportedRow> delivered = BOTH;
  private boolean acknowledged = true;
  private List<ExportedRow> stored = BOTH;
  private boolean drained = true;
  private List<Cycle> faults = List.of();

  @Test
  void aRowThatIsEverywhereOnceIsNobodysFault() throws IOException {
    assertThat(findings()).isEmpty();
  }

  @Test
  void anAcknowledgedRowThatIsNotStoredIsTheSinks() throws IOException {
    stored = List.of(DEBIT);
    assertThat(findings()).containsExactly("1 TORN SINK_LOST", "2 LOST SINK_LOST");
  }

  @Test
  void theSinksLossShowsEvenWhenVoltDbRolledTheWriteBack() throws IOException {
    outcome = INFO;
    inDatabase = false;
    stored = NONE;
    assertThat(findings()).containsExactly("1 LOST SINK_LOST", "2 LOST SINK_LOST");
  }

  @Test
  void anExportThatDidNotDrainDoesNotExcuseTheSink() throws IOException {
    drained = false;
    stored = NONE;
    assertThat(findings()).containsExactly("1 LOST SINK_LOST", "2 LOST SINK_LOST");
  }

  @Test
  void aRowThatWasNeverDeliveredAndIsStoredIsTheSinks() throws IOException {
    stored = List.of(DEBIT, CREDIT, new ExportedRow(0, 3, 1000, 9, "foreign"));
    assertThat(findings()).containsExactly("9 PHANTOM SINK_INVENTED");
  }

  @Test
  void aRowStoredTwiceUnderOneIdentityIsTheSinks() throws IOException {
    delivered = List.of(DEBIT, CREDIT, CREDIT);
    stored = delivered;
    assertThat(findings()).containsExactly("2 DUPLICATE SINK_DUPLICATED");
  }

  @Test
  void aValueThatDiffersFromTheDeliveredOneIsTheSinks() throws IOException {
    stored =
        List.of(new ExportedRow(0, 1, 1000, 1, "debt"), new ExportedRow(0, 2, 2000, 2, "credit"));
    assertThat(findings()).containsExactly("1 CORRUPT SINK_CHANGED", "2 CORRUPT SINK_CHANGED");
  }

  @Test
  void aCommittedRowThatWasNeverDeliveredIsVoltDbsOnlyAfterACrash() throws IOException {
    delivered = List.of(CREDIT);
    stored = delivered;
    faults = List.of(new Cycle(FaultKind.KILL_SINK, "", 10, 20, 30));
    assertThat(findings()).containsExactly("1 LOST UNEXPLAINED", "1 TORN UNEXPLAINED");

    faults = List.of(new Cycle(FaultKind.KILL_NODE, "", 10, 20, 30));
    assertThat(findings()).containsExactly("1 LOST NEVER_DELIVERED", "1 TORN NEVER_DELIVERED");
  }

  @Test
  void anUnacknowledgedRowThatNoCrashExplainsIsNotBlamedOnVoltDb() throws IOException {
    acknowledged = false;
    stored = NONE;
    faults = List.of(new Cycle(FaultKind.KILL_SINK, "", 10, 20, 30));

    assertThat(findings()).containsExactly("1 LOST UNEXPLAINED", "2 LOST UNEXPLAINED");
  }

  @Test
  void aCrashAfterTheExportHadMovedOnExplainsNothing() throws IOException {
    acknowledged = false;
    ExportedRow later = new ExportedRow(0, 3, 2000, 3, "later");
    Journal journal = new Journal(dir);
    journal.delivered(1, "orders", later);
    journal.acknowledged(1, 5);
    stored = List.of(later);
    faults = List.of(new Cycle(FaultKind.KILL_NODE, "", 10, 20, 30));

    assertThat(findings()).contains("1 LOST UNEXPLAINED", "2 LOST UNEXPLAINED");
  }

  @Test
  void anUnacknowledgedRowThatACrashDroppedIsVoltDbs() throws IOException {
    faults = List.of(new Cycle(FaultKind.KILL_NODE, "", 10, 20, 30));
    acknowledged = false;
    stored = NONE;
    assertThat(findings()).containsExactly("1 LOST NEVER_REDELIVERED", "2 LOST NEVER_REDELIVERED");
  }

  @Test
  void aRowStillInFlightIsNobodysYet() throws IOException {
    acknowledged = false;
    stored = NONE;
    drained = false;
    assertThat(findings()).containsExactly("1 LOST NOT_DRAINED", "2 LOST NOT_DRAINED");
  }

  @Test
  void aRollbackAfterExportLeavesPhantomsOfVoltDbs() throws IOException {
    inDatabase = false;
    assertThat(findings()).containsExactly("1 PHANTOM ROLLED_BACK", "2 PHANTOM ROLLED_BACK");
  }

  @Test
  void aRollbackBeforeExportIsALossOfVoltDbs() throws IOException {
    inDatabase = false;
    delivered = NONE;
    stored = NONE;
    assertThat(findings()).containsExactly("1 LOST ROLLED_BACK", "2 LOST ROLLED_BACK");
  }

  @Test
  void aDeliveredWriteThatFailedIsVoltDbs() throws IOException {
    outcome = FAIL;
    inDatabase = false;
    assertThat(findings())
        .containsExactly("1 PHANTOM DELIVERED_FAILED_WRITE", "2 PHANTOM DELIVERED_FAILED_WRITE");
  }

  @Test
  void aRowDeliveredUnderTwoIdentitiesIsVoltDbs() throws IOException {
    delivered = List.of(DEBIT, CREDIT, new ExportedRow(0, 7, 9000, 2, "credit"));
    stored = delivered;
    assertThat(findings()).containsExactly("2 DUPLICATE DELIVERED_TWICE");
  }

  @Test
  void aPayloadThatWasDeliveredWrongIsVoltDbs() throws IOException {
    delivered = List.of(DEBIT, new ExportedRow(0, 2, 1000, 2, "other"));
    stored = delivered;
    assertThat(findings()).containsExactly("2 CORRUPT DELIVERED_CHANGED");
  }

  private List<String> findings() throws IOException {
    Journal journal = new Journal(dir);
    for (ExportedRow row : delivered) {
      journal.delivered(1, "orders", row);
    }
    if (acknowledged) {
      journal.acknowledged(1, 0);
    }
    Verdict verdict = new StoredRows(stored).judge(history());
    Evidence evidence =
        new Evidence(
            Deliveries.read(dir, "orders"),
            stored,
            id -> inDatabase,
            id -> outcome == FAIL,
            drained,
            faults);
    return Attribution.of(verdict::ids, evidence).stream()
        .map(finding -> finding.id() + " " + finding.anomaly() + " " + finding.cause())
        .toList();
  }

  private History history() throws IOException {
    Path file = dir.resolve("history.edn");
    Entries rows = new Entries().add(1, "debit").add(2, "credit");
    try (HistoryWriter out = new HistoryWriter(file)) {
      out.write(new Operation(0, "0", Operation.Type.INVOKE, Operation.WRITE, rows));
      out.write(new Operation(1, "0", outcome, Operation.WRITE, rows));
      out.write(new Operation(2, "1", Operation.Type.INVOKE, Operation.DB_READ, new Entries()));
      out.write(new Operation(3, "1", OK, Operation.DB_READ, inDatabase ? rows : new Entries()));
    }
    return HistoryReader.read(file);
  }
}
