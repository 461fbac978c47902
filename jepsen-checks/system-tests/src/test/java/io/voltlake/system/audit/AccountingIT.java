package io.voltlake.system.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.MoreFiles;
import io.voltlake.check.audit.Audit;
import io.voltlake.check.audit.AuditReport;
import io.voltlake.check.audit.Fault;
import io.voltlake.check.check.Anomaly;
import io.voltlake.check.check.Validity;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.LiveFile;
import io.voltlake.check.table.TableLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/**
 * Whatever is dropped, copied or changed in a table that the sink wrote, the audit finds it. Each
 * harm hides behind a commit that claims to be a compaction of ours. DuckDB rewrites the files.
 */
class AccountingIT {
  private static final ObjectMapper JSON = new ObjectMapper();

  @Property(tries = 12, seed = "12", shrinking = ShrinkingMode.OFF)
  void findsEveryRowThatIsDroppedCopiedOrChanged(@ForAll long seed) throws Exception {
    Path lake = Files.createTempDirectory("accounting");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duckDb.createStatement()) {
      Random random = new Random(seed);
      Path table = GeneratedTable.write(lake, random);
      harmOneFile(new Forger(table, table, sql, random), random);
      Path side = lake.resolve("t_retracted");
      Statistics.label("retracted")
          .collect(Files.exists(side))
          .coverage(cases -> cases.check(true).count(tables -> tables > 0));
      if (Files.exists(side)) {
        harmOneFile(new Forger(table, side, sql, random), random);
      }
    } finally {
      MoreFiles.deleteRecursively(lake);
    }
  }

  private static void harmOneFile(Forger forger, Random random) throws Exception {
    // A faithful rewrite must pass, or the findings below would prove nothing.
    AuditReport sound = forger.replaceWith("SELECT * FROM rows");
    assertThat(sound.faults()).as("%s", sound).isSubsetOf(Fault.REWIND);
    assertThat(sound.validity()).isNotEqualTo(Validity.UNKNOWN);
    assertThat(sound.figure("checksummed")).isEqualTo(sound.figure("rows"));

    long rows = forger.file.rows().orElseThrow();
    String one = "n = " + random.nextLong(rows);
    assertFinds(forger.audit(List.of(forger.removal())), Anomaly.LOST, rows);
    assertFinds(forger.replaceWith("FROM rows WHERE NOT " + one), Anomaly.LOST, 1);
    for (String change : changes(forger.columns(), random)) {
      String query = "FROM rows WHERE NOT %s UNION ALL SELECT * REPLACE (%s) FROM rows WHERE %1$s";
      AuditReport report = forger.replaceWith(query.formatted(one, change));
      assertThat(report.faults()).as("%s: %s", change, report).anyMatch(f -> f != Fault.REWIND);
    }
    if (forger.harmed.equals(forger.audited)) {
      String again = "FROM rows UNION ALL FROM rows WHERE " + one;
      assertFinds(forger.replaceWith(again), Anomaly.DUPLICATE, 1);
      Map<String, String> day = forger.file.partitionValues();
      assertFinds(forger.audit(List.of(forger.copy("FROM rows", day))), Anomaly.DUPLICATE, rows);
      Map<String, ?> misfiled = forger.copy("FROM rows", Map.of("volt_export_date", "2001-01-01"));
      assertFinds(forger.audit(List.of(forger.removal(), misfiled)), Anomaly.CORRUPT, rows);
    }
  }

  /** A change to the row's identity, and one to each of two other columns. */
  private static List<String> changes(List<String> columns, Random random) {
    List<String> identity =
        List.of(
            "volt_export_timestamp + INTERVAL 1 MICROSECOND AS volt_export_timestamp",
            "volt_export_sequence_number + 1 AS volt_export_sequence_number",
            "1 - volt_partition_id AS volt_partition_id");
    List<String> changes = new ArrayList<>(List.of(identity.get(random.nextInt(3))));
    for (int i = 0; i < 2; i++) {
      String[] column = columns.get(random.nextInt(columns.size())).split(" ", 2);
      boolean time = column[1].startsWith("DATE") || column[1].startsWith("TIMESTAMP");
      String value = "CAST('%s' AS %s)".formatted(time ? "2020-02-02" : "1", column[1]);
      changes.add(
          "CASE WHEN %s IS NOT DISTINCT FROM %s THEN NULL ELSE %2$s END AS %1$s"
              .formatted(column[0], value));
    }
    return changes;
  }

  private static void assertFinds(AuditReport report, Anomaly anomaly, long rows) {
    assertThat(report.validity()).as("%s", report).isEqualTo(Validity.INVALID);
    assertThat(report.count(anomaly)).as("%s", report).isEqualTo(rows);
  }

  /** Forges commits about one random file of a table, and takes each back after the audit. */
  private static final class Forger {
    private final Path audited;
    private final Path harmed;
    private final Statement sql;
    private final LiveFile file;
    private final Path nextEntry;

    Forger(Path audited, Path harmed, Statement sql, Random random) throws SQLException {
      this.audited = audited;
      this.harmed = harmed;
      this.sql = sql;
      DeltaTable table = DeltaTable.open(harmed);
      List<LiveFile> files = new ArrayList<>(table.files());
      files.sort(Comparator.comparingLong(LiveFile::size));
      file = files.get(random.nextInt(files.size()));
      nextEntry = harmed.resolve("_delta_log/%020d.json".formatted(table.version() + 1));
      sql.execute(
          """
          CREATE OR REPLACE TABLE rows AS SELECT *, row_number() OVER () - 1 AS n
          FROM read_parquet('%s', hive_partitioning = false)"""
              .formatted(harmed.resolve(file.path())));
    }

    /** The name and the SQL type of each column that is no part of a row's identity. */
    List<String> columns() throws SQLException {
      List<String> columns = new ArrayList<>();
      try (var found = sql.executeQuery("DESCRIBE rows")) {
        while (found.next()) {
          if (found.getString(1).matches("c\\d.*|volt_(transaction_id|site_id|export_operation)")) {
            columns.add(found.getString(1) + " " + found.getString(2));
          }
        }
      }
      return columns;
    }

    AuditReport replaceWith(String query) throws Exception {
      return audit(List.of(removal(), copy(query, file.partitionValues())));
    }

    Map<String, ?> removal() {
      return Map.of("remove", Map.of("path", file.path(), "dataChange", false));
    }

    Map<String, ?> copy(String query, Map<String, String> partition)
        throws SQLException, IOException {
      Path copy = harmed.resolve("forged.parquet");
      sql.execute("COPY (SELECT * EXCLUDE n FROM (%s)) TO '%s'".formatted(query, copy));
      return Map.of(
          "add",
          Map.of(
              "path",
              "forged.parquet",
              "partitionValues",
              partition,
              "size",
              Files.size(copy),
              "modificationTime",
              0,
              "dataChange",
              false));
    }

    AuditReport audit(List<Map<String, ?>> actions) throws Exception {
      List<String> lines = new ArrayList<>();
      lines.add("{\"commitInfo\":{\"engineInfo\":\"Voltlake/0.1.0\"}}");
      for (Map<String, ?> action : actions) {
        lines.add(JSON.writeValueAsString(action));
      }
      Files.write(nextEntry, lines);
      AuditReport report = Audit.of(TableLocation.of(audited));
      Files.delete(nextEntry);
      return report;
    }
  }
}
