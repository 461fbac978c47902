package io.voltlake.check.audit;

import static io.voltlake.check.table.TableFixture.txn;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.check.Validity;
import io.voltlake.check.table.TableFixture;
import io.voltlake.check.table.TableFixture.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MirrorAuditTest {
  private static final RowFormat FORMAT =
      new RowFormat(List.of("id"), List.of("label"), false, Hashes.NONE);

  @TempDir Path lake;
  private TableFixture mirror;

  @BeforeEach
  void createMirror() throws IOException {
    mirror = new TableFixture(lake.resolve("orders_mirror"));
    mirror.commit(TableFixture.metadata("mirror"));
  }

  @Test
  void aMirrorInStepIsValidThoughItsRowsHaveNoSequenceNumbers() throws Exception {
    mirror.append(List.of(row(1, "a"), row(2, "b")));

    AuditReport report = Audit.of(mirror.location());

    assertThat(report.validity()).as("%s", report).isEqualTo(Validity.VALID);
    assertThat(report.figure("rows")).isEqualTo(2);
  }

  @Test
  void aMirrorOutOfStepIsNotCalledValid() throws Exception {
    mirror.commit(txn("voltlake.mirror.doubt", 2));

    assertThat(Audit.of(mirror.location()).toText()).startsWith("unknown").contains("out of step");
  }

  @Test
  void findsARepeatedKeyAndAMissingFile() throws Exception {
    mirror.append(List.of(row(1, "a"), row(1, "b")));
    Files.delete(mirror.append(List.of(row(2, "c"))));

    assertThat(Audit.of(mirror.location()).faults())
        .containsExactly(Fault.MISSING_FILE, Fault.REPEATED_KEY);
  }

  @Test
  void theCutsTableIsJudgedByItsFiles() throws Exception {
    TableFixture cuts = new TableFixture(lake.resolve("voltlake_cuts"));
    cuts.commit(TableFixture.metadata("cuts"));
    Path file = cuts.append(List.of(row(1, "a")));
    assertThat(Audit.of(cuts.location()).validity()).isEqualTo(Validity.VALID);

    Files.delete(file);

    assertThat(Audit.of(cuts.location()).faults()).containsExactly(Fault.MISSING_FILE);
  }

  @Test
  void findsEachKindOfDifferenceFromVoltDb() throws Exception {
    mirror.append(List.of(row(1, "same"), row(2, "stale"), row(3, "extra")));

    AuditReport report = compare(true, row(1, "same"), row(2, "fresh"), row(4, "absent"));

    assertThat(report.toText())
        .contains(
            "lost 1, phantom 1, duplicate 0, corrupt 1",
            "only in volt: id = 4",
            "only in lake: id = 3",
            "different row: id = 2 differs in label");
  }

  @Test
  void aMirrorThatIsBehindHasRowsInFlight() throws Exception {
    AuditReport report = compare(false, row(1, "late"));

    assertThat(report.validity()).isEqualTo(Validity.UNKNOWN);
    assertThat(report.figure("inFlight")).isEqualTo(1);
  }

  @Test
  void aKeyThatChangedDuringTheAuditMustHaveItsLastChange() throws Exception {
    new TableFixture(lake.resolve("orders"))
        .append(
            List.of(
                new Row(0, 1, 1, Change.AFTER_UPDATE, 1, "new"),
                new Row(0, 2, 1, Change.DELETE, 2, "old"),
                new Row(0, 3, 1, Change.AFTER_UPDATE, 3, "missed"),
                new Row(0, 4, 1, Change.DELETE, 1, "beyond the mirror")));
    mirror.append(List.of(row(1, "new"), row(3, "old")));
    mirror.commit(txn("voltlake.mirror.partition.0", 3));

    AuditReport report = compare(true, row(1, "old"), row(2, "old"), row(3, "old"));

    assertThat(report.faults()).containsExactly(Fault.DIFFERENT_ROW);
    assertThat(report.examples(Fault.DIFFERENT_ROW)).containsExactly("id = 3 differs in label");
  }

  @Test
  void changesThatTheStreamsTableLacksLeaveADifferenceUnproven() throws Exception {
    mirror.append(List.of(row(1, "new")));
    mirror.commit(txn("voltlake.mirror.partition.0", 1));

    assertThat(compare(true, row(1, "old")).validity()).isEqualTo(Validity.UNKNOWN);
  }

  /** VoltDB's rows are read when its export is at the start. */
  private AuditReport compare(boolean caughtUp, Row... inVolt) throws Exception {
    AuditReport report = new AuditReport("mirror");
    Mirror version = new Mirror(mirror.location().latest());
    try (MirrorCheck check = new MirrorCheck(version, FORMAT)) {
      check.check(report, Instant.MIN, new Progress(line -> {}));
      Stream<VoltRow> live =
          Stream.of(inVolt).map(row -> FORMAT.voltRow(new Object[] {row.id(), row.label()}));
      new MirrorComparison(version, FORMAT, caughtUp, report, true)
          .check(
              new Cursor<>(live.iterator()),
              check.rows(),
              new ExportPositions(Map.of(0L, 0L), Map.of()));
    }
    return report;
  }

  private static Row row(long id, String label) {
    return new Row(0, 0, 0, 0, id, label);
  }
}
