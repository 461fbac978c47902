package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.storage.Stores;
import io.voltlake.sink.volt.CatalogHistory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogSchemasTest {
  private static final Settings NONE = new Settings(Map.of());
  private static final long START = 1_800_000_000;

  @TempDir Path lake;
  private long second;
  private String columns = "a INT, b INT";
  private boolean away;

  @Test
  void aNewProcessReadsRowsFromBeforeAnAlterWithTheirOwnColumns() throws Exception {
    open().refresh();
    alter(100, "a INT, c INT, b INT");

    CatalogSchemas restarted = open();

    assertThat(columnsOf(restarted, 50, "1,2")).containsExactly("a", "b");
    assertThat(columnsOf(restarted, 60, "1,2,3")).containsExactly("a", "c", "b");
    assertThatThrownBy(() -> columnsOf(restarted, 200, "1,2")).isInstanceOf(BadRecord.class);
  }

  @Test
  void aRowNearAnAlterThatKeptTheWidthIsNeverGuessedAt() throws Exception {
    CatalogSchemas schemas = open();
    second = 90;
    schemas.refresh();
    alter(100, "a INT, c INT");
    schemas.refresh();

    assertThat(columnsOf(schemas, 80, "1,2")).containsExactly("a", "b");
    assertThat(columnsOf(schemas, 110, "1,2")).containsExactly("a", "c");
    assertThatThrownBy(() -> columnsOf(schemas, 95, "1,2"))
        .isInstanceOf(BadRecord.class)
        .hasMessageContaining("schema.changes");
  }

  @Test
  void aRowNewerThanTheLastLookAtTheCatalogAsksAgainOrWaits() throws Exception {
    CatalogSchemas schemas = open();
    schemas.refresh();
    alter(100, "a INT, b INT, c INT");
    assertThat(columnsOf(schemas, 99, "1,2,3")).containsExactly("a", "b", "c");

    away = true;

    assertThat(columnsOf(schemas, 100, "1,2,3")).hasSize(3);
    assertThatThrownBy(() -> columnsOf(schemas, 101, "1,2,3"))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("VoltDB is away");
  }

  @Test
  void aRowThatWasQueuedBehindAnAlterHasTheNewColumns() throws Exception {
    CatalogSchemas schemas = open();
    second = 300;
    schemas.refresh();
    alter(301, "a INT, c INT, b INT");

    assertThat(columnsOf(schemas, 290, "1,2,3")).containsExactly("a", "c", "b");
    assertThat(columnsOf(schemas, 291, "1,2")).containsExactly("a", "b");
    assertThatThrownBy(() -> columnsOf(schemas, 100, "1,2,3")).isInstanceOf(BadRecord.class);
  }

  private void alter(long at, String now) {
    second = at;
    columns = now;
  }

  private CatalogSchemas open() throws IOException {
    CatalogHistory.Source volt =
        new CatalogHistory.Source() {
          @Override
          public long clock() throws IOException {
            if (away) {
              throw new IOException("VoltDB is away.");
            }
            return (START + second) * 1_000_000;
          }

          @Override
          public String ddl() {
            return "CREATE STREAM s EXPORT TO TARGET lake (" + columns + ");";
          }
        };
    return new CatalogSchemas(
        new CatalogHistory(Stores.open(lake.toString(), NONE), volt), () -> {});
  }

  private static List<String> columnsOf(CatalogSchemas schemas, long second, String values)
      throws BadRecord {
    MessageDecoder decoder =
        new MessageDecoder("S", SchemaHistory.load(NONE).orElse(Optional.of(schemas)), NONE);
    decoder.decode(
        ("1," + (START + second) * 1_000_000 + ",1,0,0,1," + values).getBytes(UTF_8), -1);
    return decoder.drain().get(0).schema().columns().stream()
        .skip(Schema.METADATA.size())
        .map(Column::name)
        .toList();
  }
}
