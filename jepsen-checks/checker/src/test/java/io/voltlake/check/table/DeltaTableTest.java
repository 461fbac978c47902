package io.voltlake.check.table;

import static io.voltlake.check.table.TableFixture.inserts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Predicate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeltaTableTest {
  @TempDir Path lake;
  private TableFixture fixture;

  @BeforeEach
  void createTable() throws IOException {
    fixture = new TableFixture(lake.resolve("a lake 100%/orders"));
  }

  @Test
  void readsRowsAsJavaValuesWithTheirPartitionColumn() throws IOException {
    fixture.append(inserts(7, 7));

    assertThat(DeltaTable.rowsOf(fixture.directory()))
        .containsExactly(
            Map.of(
                "volt_export_timestamp",
                Instant.parse("2023-11-14T22:13:27Z"),
                "volt_export_sequence_number",
                7L,
                "volt_partition_id",
                0L,
                "volt_export_operation",
                (byte) 1,
                "id",
                7L,
                "label",
                "row 7",
                "volt_export_date",
                LocalDate.of(2023, 11, 14)));
  }

  @Test
  void describesTheVersionThatItOpened() throws IOException {
    Path file = fixture.append(inserts(1, 3));
    DeltaTable table =
        DeltaTable.open(fixture.directory().toUri().toString(), S3Access.from(Map.of()));
    fixture.append(inserts(4, 5));

    assertThat(table.version()).isEqualTo(1);
    assertThat(table.protocol()).containsExactly(1, 2);
    assertThat(table.txn("voltlake.epoch")).contains(1L);
    assertThat(table.properties()).containsEntry("voltlake.stream", "orders");
    assertThat(table.files())
        .extracting(LiveFile::path)
        .containsExactly(file.getFileName().toString());
    assertThat(table.files().get(0).rows()).contains(3L);
    assertThat(table.longs("id")).containsExactly(1L, 2L, 3L);
    assertThat(table.location().latest().count()).isEqualTo(5);
  }

  @Test
  void skipsFilesThatAFilterRulesOutAndFiltersTheRest() throws IOException {
    Files.delete(fixture.append(inserts(1, 3)));
    fixture.append(inserts(4, 6));
    List<Object> labels = new ArrayList<>();

    DeltaTable.open(fixture.directory())
        .select(List.of("label"), new Predicate("=", new Column("id"), Literal.ofLong(5)))
        .forEachRow(row -> labels.add(row.get(0)));

    assertThat(labels).containsExactly("row 5");
  }

  @Test
  void readsAFileOfSeveralWindows() throws IOException {
    Path file = fixture.append(inserts(1, 120_000));

    assertThat(Files.size(file)).isGreaterThan(4 << 20);
    assertThat(DeltaTable.open(fixture.directory()).longs("id"))
        .isEqualTo(LongStream.rangeClosed(1, 120_000).boxed().toList());
  }

  @Test
  void namesWhatIsNotThere() {
    assertThat(DeltaTable.rowsOf(lake.resolve("absent"))).isEmpty();
    assertThatThrownBy(() -> DeltaTable.open(lake)).hasMessageContaining("is not a Delta table");
    assertThatThrownBy(() -> DeltaTable.open(fixture.directory()).longs("price"))
        .hasMessageContaining("has no column price");
  }
}
