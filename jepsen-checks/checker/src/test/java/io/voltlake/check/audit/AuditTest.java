package io.voltlake.check.audit;

import static io.voltlake.check.table.TableFixture.inserts;
import static io.voltlake.check.table.TableFixture.txn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.check.check.Anomaly;
import io.voltlake.check.check.Validity;
import io.voltlake.check.history.Fate;
import io.voltlake.check.history.IdTable;
import io.voltlake.check.table.TableFixture;
import io.voltlake.check.table.TableFixture.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plants each fault in a table that no part of the sink has touched. */
class AuditTest {
  @TempDir Path lake;
  private Path directory;
  private TableFixture table;
  private Path first;
  private Path second;

  @BeforeEach
  void createTableOfTenRows() throws IOException {
    directory = Files.createDirectory(lake.resolve("orders"));
    table = new TableFixture(directory);
    first = table.append(inserts(1, 5));
    second = table.append(inserts(6, 10));
  }

  @Test
  void passesASoundTableThatAnotherEngineCompacted() throws Exception {
    ledger(run(1, 10, 1, 10));
    compact("Apache-Spark/4.0");

    AuditReport report = audit();

    assertThat(report.validity()).as("%s", report).isEqualTo(Validity.VALID);
    assertThat(report.figure("rows")).isEqualTo(10);
  }

  @Test
  void catchesNewestLogEntriesThatWereDeletedWhole() throws Exception {
    recordInLake("fixture", 2);
    assertThat(audit().validity()).isEqualTo(Validity.VALID);

    Files.delete(table.logEntry(2));

    assertThat(auditFinding(Fault.MISSING_FILE).toText()).contains("log entries 2 to 2");
  }

  @Test
  void catchesATableThatWasReplacedUnlessNoneWasExpected() throws Exception {
    recordInLake("earlier", 1);
    assertThat(auditFinding(Fault.MISSING_FILE).toText()).contains("another is in its place");

    recordInLake("", -1);
    assertThat(audit().validity()).isEqualTo(Validity.VALID);
  }

  @Test
  void auditsFormatTwoAsFormatOneAndRefusesALaterOne() throws Exception {
    table.commit(TableFixture.metadata("stream", "2"));
    assertThat(audit().validity()).isEqualTo(Validity.VALID);
    Files.delete(second);
    auditFinding(Fault.MISSING_FILE);

    table.commit(TableFixture.metadata("stream", "3"));
    assertThatThrownBy(this::audit).hasMessageContaining("has format 3");
  }

  @Test
  void catchesAFileThatIsGone() throws Exception {
    Files.delete(second);

    AuditReport report = auditFinding(Fault.MISSING_FILE);

    assertThat(report.examples(Fault.MISSING_FILE)).containsExactly("part 1%.parquet");
    assertThat(report.count(Anomaly.LOST)).isEqualTo(5);
  }

  @Test
  void catchesRowsRemovedThroughTheLogAtEitherEnd() throws Exception {
    ledger(run(1, 15, 1, 15));
    table.commit(table.remove(first, true), table.remove(table.append(inserts(11, 15)), true));

    AuditReport report = auditFinding(Fault.GAP);

    assertThat(report.examples(Fault.GAP)).hasSize(2);
    assertThat(report.toText()).contains("numbers 1 to 5", "numbers 11 to 15");
    assertThat(report.count(Anomaly.LOST)).isEqualTo(10);
  }

  @Test
  void catchesACopiedFile() throws Exception {
    table.commit(table.add(Files.copy(first, directory.resolve("copy")), inserts(1, 5), true));

    assertThat(auditFinding(Fault.REPEATED_ROW).count(Anomaly.DUPLICATE)).isEqualTo(5);
  }

  @Test
  void catchesAValueChangedInPlace() throws Exception {
    String bytes = Files.readString(second, StandardCharsets.ISO_8859_1);
    Files.writeString(second, bytes.replace("row 7", "row 8"), StandardCharsets.ISO_8859_1);

    assertThat(auditFinding(Fault.DAMAGED_FILE).toText()).contains("part 1%.parquet", "CRC");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100, 5000})
  void catchesAFileOfAnotherSize(int size) throws Exception {
    Files.write(second, Arrays.copyOf(Files.readAllBytes(second), size));

    assertThat(auditFinding(Fault.DAMAGED_FILE).toText()).contains("it has " + size + " bytes");
  }

  @Test
  void catchesAFileWithFewerRowsThanTheLogSays() throws Exception {
    table.commit(table.add(table.write(inserts(11, 12)), inserts(11, 13), true));

    assertThat(auditFinding(Fault.DAMAGED_FILE).toText()).contains("2 rows, and the log says 3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{\"add\":{\"pa"})
  void catchesADamagedLogEntry(String remains) throws Exception {
    Files.writeString(table.logEntry(2), remains);

    auditFinding(Fault.DAMAGED_FILE);
  }

  @Test
  void catchesALogEntryThatIsGone() throws Exception {
    Files.delete(table.logEntry(1));

    auditFinding(Fault.DAMAGED_FILE);
  }

  @Test
  void catchesALedgerThatIsGone() throws Exception {
    table.commit(txn("voltlake.ledger", 99));

    auditFinding(Fault.MISSING_FILE);
  }

  @Test
  void catchesAForeignRowThatContinuesTheSequence() throws Exception {
    ledger(run(1, 10, 1, 10));
    table.append(inserts(11, 11));

    assertThat(auditFinding(Fault.FOREIGN_ROW).count(Anomaly.PHANTOM)).isEqualTo(1);
  }

  @Test
  void catchesAnotherEngineRewritingAValue() throws Exception {
    List<Row> changed = new ArrayList<>(inserts(6, 9));
    changed.add(new Row(0, 10, 10, 1, 10, "forged"));
    table.commitAs(
        "Apache-Spark/4.0",
        table.remove(second, true),
        table.add(table.write(changed), changed, true));

    assertThat(auditFinding(Fault.FOREIGN_COMMIT).toText()).contains("version 3", "Apache-Spark");
  }

  @Test
  void catchesACommitByADeposedWriter() throws Exception {
    table.commit(txn("voltlake.epoch", 3));
    table.commit(txn("voltlake.epoch", 2));

    assertThat(auditFinding(Fault.FALLING_EPOCH).toText()).contains("epoch 2, after epoch 3");
  }

  @Test
  void callsAHoleAGapOnlyOnceTheSourceHasCaughtUp() throws Exception {
    table.append(inserts(14, 15));
    ledger(run(1, 10, 1, 10), run(14, 15, 14, 15));
    AuditReport catchingUp = audit();
    table.commit(txn("voltlake.complete", micros(15)));

    assertThat(catchingUp.validity()).isEqualTo(Validity.UNKNOWN);
    assertThat(catchingUp.figure("inFlight")).isEqualTo(3);
    assertThat(auditFinding(Fault.GAP).count(Anomaly.LOST)).isEqualTo(3);
  }

  @Test
  void passesAHoleThatHasOnlyJustOpened() throws Exception {
    long now = Instant.now().getEpochSecond() - TableFixture.START / 1_000_000;
    table.append(List.of(Row.insert(12, now, 12)));
    ledger(run(1, 10, 1, 10), run(12, 12, now, now));

    assertThat(audit().validity()).isEqualTo(Validity.VALID);
  }

  @Test
  void catchesABurstRemovedBeforeTheSourceHasCaughtUp() throws Exception {
    table.append(inserts(11, 15));
    ledger(run(1, 5, 1, 5), run(6, 10, 6, 10), run(11, 15, 11, 15));
    table.commit(table.remove(second, false));

    AuditReport report = auditFinding(Fault.GAP);

    assertThat(report.count(Anomaly.LOST)).isEqualTo(5);
    assertThat(report.figure("inFlight")).isZero();
  }

  @Test
  void tellsLostRowsFromAwaitedOnesInTheSameHole() throws Exception {
    table.append(inserts(14, 15));
    ledger(run(1, 10, 1, 10), run(14, 15, 14, 15));
    table.commit(table.remove(second, false));

    AuditReport report = auditFinding(Fault.GAP);

    assertThat(report.count(Anomaly.LOST)).isEqualTo(5);
    assertThat(report.figure("inFlight")).isEqualTo(3);
  }

  @Test
  void catchesTheLossOfAllRowsThatReusedNumbersAfterARecovery() throws Exception {
    Path reused = table.append(List.of(Row.insert(6, 100, 21), Row.insert(7, 101, 22)));
    ledger(run(1, 10, 1, 10), run(6, 7, 100, 101));
    table.commit(table.remove(reused, false));

    assertThat(auditFinding(Fault.GAP).count(Anomaly.LOST)).isEqualTo(2);
  }

  @Test
  void seesNoRewindWhenExportTimesFallInADeepQueue() throws Exception {
    table.append(List.of(Row.insert(11, 300, 11), Row.insert(12, 20, 12), Row.insert(13, 301, 13)));
    ledger(run(1, 13, 1, 301));

    assertThat(audit().validity()).isEqualTo(Validity.VALID);
  }

  @Test
  void keepsAQueuedRowOnTheLaterSideOfARecovery() throws Exception {
    table.append(
        List.of(
            Row.insert(10, 100, 21),
            new Row(0, 11, 101, Change.DELETE, 21, ""),
            Row.insert(12, 80, 21)));

    IdTable read = ExportRead.of(table.location().latest(), "id", null);

    assertThat(
            IntStream.range(0, read.size())
                .filter(row -> read.id(row) == 21)
                .mapToObj(row -> Fate.of(read.mark(row)).state()))
        .containsExactly(Fate.State.UNCHANGED);
  }

  @Test
  void findsEachRewindFromTheRowsAlone() throws Exception {
    table.append(List.of(Row.insert(8, 100, 21), Row.insert(9, 101, 22)));
    table.append(
        LongStream.rangeClosed(4, 12).mapToObj(n -> Row.insert(n, 200 + n, 30 + n)).toList());

    assertThat(auditFinding(Fault.REWIND).examples(Fault.REWIND))
        .satisfiesExactly(
            text -> assertThat(text).contains("sequence 4 at 2023-11-14T22:16:44Z"),
            text -> assertThat(text).contains("sequence 8 at 2023-11-14T22:15:00Z"));
  }

  @Test
  void passesARewindWhoseRowsWereRetracted() throws Exception {
    table.append(List.of(Row.insert(6, 100, 21)));
    ledger(run(1, 10, 1, 10), run(6, 6, 100, 100));
    auditFinding(Fault.REWIND);

    table.commit(table.remove(second, true), txn("voltlake.retracted", 5));

    assertThat(audit().validity()).isEqualTo(Validity.VALID);

    new TableFixture(Files.createDirectory(lake.resolve("orders_retracted")))
        .append(inserts(6, 10));
    AuditReport report = audit();
    assertThat(report.validity()).isEqualTo(Validity.VALID);
    assertThat(report.toText()).contains("at version 5: 6 rows in 2 files");
  }

  @Test
  void passesOverOnlyTheFaultsThatTheOperatorAccepts() throws Exception {
    table.append(List.of(Row.insert(12, 100, 12), Row.insert(14, 300, 14)));
    Instant accepted = Instant.ofEpochMilli(micros(200) / 1000);

    AuditReport report = new Audit(table.location(), accepted, line -> {}).alone();

    assertThat(report.examples(Fault.GAP)).singleElement().asString().contains("13 to 13");
  }

  @Test
  void looksForNoGapsInASideTable() throws Exception {
    table.commit(TableFixture.metadata("retracted"), table.remove(first, true));

    assertThat(audit().validity()).isEqualTo(Validity.VALID);
  }

  @Test
  void cannotVouchForRowsWithNoIdentity() throws Exception {
    table.append(List.of(Row.insert(0, 0, 11)));

    assertThat(audit().validity()).isEqualTo(Validity.UNKNOWN);
  }

  @Test
  void raisesNoAlarmWhenVacuumRemovesAFileUnderIt() throws Exception {
    List<String> progress = new ArrayList<>();
    Consumer<String> compactOnce =
        line -> {
          if (progress.isEmpty()) {
            compact("Voltlake/test");
          }
          progress.add(line);
        };

    AuditReport report = new Audit(table.location(), Instant.MIN, compactOnce).alone();

    assertThat(report.validity()).as("%s", report).isEqualTo(Validity.VALID);
    assertThat(report.figure("rows")).isEqualTo(10);
    assertThat(progress).anyMatch(line -> line.startsWith("Starting again"));
  }

  private void compact(String engine) {
    try {
      Path merged = table.write(inserts(1, 10));
      table.commitAs(
          engine,
          table.remove(first, false),
          table.remove(second, false),
          table.add(merged, inserts(1, 10), false));
      Files.delete(first);
      Files.delete(second);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private AuditReport audit() throws Exception {
    return Audit.of(table.location());
  }

  private AuditReport auditFinding(Fault fault) throws Exception {
    AuditReport report = audit();
    assertThat(report.faults()).as("%s", report).containsExactly(fault);
    assertThat(report.validity()).isEqualTo(Validity.INVALID);
    return report;
  }

  private void recordInLake(String id, long version) throws IOException {
    Files.writeString(
        Files.createDirectories(lake.resolve("_voltlake/tables")).resolve("orders.json"),
        "{\"id\":\"%s\",\"version\":%d}".formatted(id, version));
  }

  private void ledger(String... runs) throws IOException {
    Files.writeString(
        Files.createDirectories(directory.resolve("_voltlake/ledger")).resolve("7.json"),
        "{\"format\":1,\"partitions\":{\"0\":[" + String.join(",", runs) + "]}}");
    table.commit(txn("voltlake.ledger", 7));
  }

  private static String run(long first, long last, long fromSecond, long toSecond) {
    return "{\"first\":%d,\"last\":%d,\"earliest\":%d,\"latest\":%d,\"missing\":0}"
        .formatted(first, last, micros(fromSecond), micros(toSecond));
  }

  private static long micros(long second) {
    return TableFixture.START + second * 1_000_000;
  }
}
