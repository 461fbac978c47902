package io.voltlake.sink.lake;

import static io.voltlake.sink.commit.Rows.START;
import static io.voltlake.sink.lake.TestLake.send;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.maintenance.Compaction;
import io.voltlake.sink.parquet.Compression;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LayoutTest extends OnDisk {
  private static final long DAY = 86_400 * Rows.SECOND;

  @Test
  void sendsLateRowsToTheDateOfTheirExport() throws IOException {
    Lake lake = lakes.guest();
    send(lake, Rows.of(List.of(new Rows.Id(0, 2, START), new Rows.Id(0, 3, START + DAY))));
    send(lake, Rows.of(List.of(new Rows.Id(0, 1, START - 1))));

    assertThat(lakes.column("volt_export_date"))
        .map(Object::toString)
        .containsExactly("2025-12-31", "2026-01-01", "2026-01-02");
  }

  @ParameterizedTest
  @CsvSource({
    "date:seen, seen_date, 1969-12-31",
    "hour:SEEN, seen_hour, 1969-12-31-23",
    "hour, volt_export_hour, 2026-01-01-00",
    "value:n, n_value, -7",
    "date:born, born_date, 1969-12-30",
    "value:born, born_value, 1969-12-30",
    "value:up, up_value, true"
  })
  void derivesThePartitionColumn(String layout, String column, String value) throws IOException {
    send(
        lakes.set("stream.orders.partition.by", layout).guest(),
        new Rows("seen TIMESTAMP", "n SMALLINT", "born DATE", "up BOOLEAN")
            .add(1, -1L, -7, -2, true)
            .build());

    assertThat(lakes.table().partitionColumns()).containsExactly(column);
    assertThat(lakes.column(column)).map(Object::toString).containsExactly(value);
  }

  @Test
  void readsBackAwkwardPartitionValuesAlsoAfterCompaction() throws IOException {
    List<String> values =
        Arrays.asList(
            null,
            "",
            "a/b",
            "../..",
            "50%",
            "%2F",
            "a:b",
            "a b",
            "a+b",
            "東京",
            "x".repeat(500),
            "__HIVE_DEFAULT_PARTITION__");
    Lake lake = lakes.set("partition.by", "value:region").guest();
    for (int round = 0; round < 2; round++) {
      Rows rows = new Rows("region VARCHAR");
      for (int i = 0; i < values.size(); i++) {
        rows.add(round * values.size() + i + 1, values.get(i));
      }
      send(lake, rows.build());
    }
    new Compaction(lake.table("orders"), () -> false).mergeAll();

    assertThat(lakes.column("region"))
        .isEqualTo(Stream.concat(values.stream(), values.stream()).toList());
    assertThat(lakes.column("region_value").subList(2, values.size()))
        .isEqualTo(values.subList(2, values.size()));
    assertThat(lakes.table().files()).hasSize(values.size() - 1);
  }

  @Test
  void refusesALayoutThatTheStreamCannotHaveBeforeCreatingTheTable() {
    assertRefused(
        () -> send(lakes.set("partition.by", "date:id").guest(), Rows.sequence(1, 1, START)),
        Refusal.Reason.INCOMPATIBLE,
        "partition.by=date:id");
    assertThat(lakes.directory()).doesNotExist();
  }

  @ParameterizedTest
  @EnumSource(Compression.class)
  void writesAnUnpartitionedTableWithEachCodec(Compression codec) throws IOException {
    Lake lake = lakes.set("partition.by", "none").set("compression", codec.name()).guest();
    send(lake, Rows.sequence(1, 3, START));

    assertThat(send(lake, Rows.sequence(1, 4, START)).repeats()).isEqualTo(3);
    assertThat(lakes.table().partitionColumns()).isEmpty();
    assertThat(lakes.ids()).isEqualTo(TestLake.range(1, 4));
  }

  @Test
  void putsATableWhereTheSettingsSayWithItsOwnerAndWithoutExcludedColumns(@TempDir Path elsewhere)
      throws IOException {
    Lake lake =
        lakes
            .set("stream.orders.table.location", elsewhere + "/my ledger/")
            .set("stream.orders.columns.exclude", "Card, pin")
            .set("owner", "payments")
            .set("environment", "qa")
            .guest();
    send(lake, new Rows("id BIGINT", "card VARCHAR").add(1, 1, "4111").build());

    DeltaTable table = DeltaTable.open(elsewhere.resolve("my ledger"));
    assertThat(table.columns()).contains("id").doesNotContain("card");
    assertThat(table.properties())
        .containsEntry("voltlake.owner", "payments")
        .containsEntry("voltlake.environment", "qa");
    assertThat(lake.streams(problem -> {})).containsExactly("orders");
  }
}
