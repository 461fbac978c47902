package io.voltlake.sink.parquet;

import static io.voltlake.sink.lake.TestLake.STREAM;
import static io.voltlake.sink.lake.TestLake.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.table.LiveFile;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.OnDisk;
import io.voltlake.sink.maintenance.Compaction;
import io.voltlake.sink.storage.DiskStore;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Merges that copy row groups. With this small target, even a few rows are worth one. */
class JoinedFilesTest extends OnDisk {
  private static final String[] COLUMNS = {"f FLOAT", "d DECIMAL", "v VARCHAR", "b BOOLEAN"};

  private Lake lake;

  @BeforeEach
  void open() throws IOException {
    lake = lakes.set("compaction.target.size", "128KB").guest();
    Rows repetitive = new Rows(COLUMNS);
    for (int row = 1; row <= 50; row++) {
      repetitive.add(row, row + 0.5, BigDecimal.valueOf(-row), "dictionary", row % 2 == 0);
    }
    send(lake, repetitive.build());
    send(lake, new Rows(COLUMNS).add(51, null, null, null, null).build());
  }

  @ParameterizedTest
  @ValueSource(doubles = {-7, Double.NaN, Double.POSITIVE_INFINITY})
  void keepTheRowsTheirOrderAndTheStatisticsThatDecodingGives(double value) throws IOException {
    String text = "Zoë " + "z".repeat(200);
    send(
        lake,
        new Rows(COLUMNS)
            .add(52, value, BigDecimal.TEN, text, true)
            .add(53, 1.0, null, "", null)
            .build());
    List<Map<String, Object>> before = lakes.table().rows();
    TableState table = lake.table(STREAM).snapshot();
    List<DataFile> inputs = List.copyOf(table.files().values());
    NewFile decoded;
    try (DataFiles.Writer writer =
        lake.table(STREAM).createFile(table.definition(), inputs.get(0).partitionValue())) {
      for (DataFile input : inputs) {
        lake.table(STREAM)
            .files()
            .read(input, table.definition().schema(), range -> true, writer::write);
      }
      decoded = writer.finish();
    }

    NewFile joined = merge();

    assertThat(rowGroups(joined))
        .extracting(BlockMetaData::getRowCount)
        .containsExactly(50L, 1L, 2L);
    assertThat(json(joined.statistics())).isEqualTo(json(decoded.statistics()));
    assertThat(lakes.table().rows())
        .containsExactlyInAnyOrderElementsOf(before)
        .extracting(row -> (Long) row.get("volt_export_sequence_number"))
        .isSorted();
    for (LiveFile file : lakes.table().files()) {
      lakes.table().verify(file);
    }
  }

  @Test
  void keepTheCalendarAndThePageIndexes() throws IOException {
    try (ParquetFileReader file = open(merge())) {
      assertThat(file.getFileMetaData().getKeyValueMetaData()).isEqualTo(Calendars.GREGORIAN);
      assertThat(file.getRowGroups()).hasSize(2);
      ColumnChunkMetaData moved = file.getRowGroups().get(1).getColumns().get(0);
      assertThat(file.readOffsetIndex(moved).getOffset(0)).isEqualTo(moved.getStartingPos());
      assertThat(file.readColumnIndex(moved).getNullPages()).containsExactly(false);
    }
  }

  @Test
  void areNotMadeOfFilesWithDifferentColumns() throws IOException {
    send(
        lake,
        new Rows("f FLOAT", "d DECIMAL", "v VARCHAR", "b BOOLEAN", "added INTEGER")
            .add(52, null, null, null, null, 7)
            .build());

    assertThat(rowGroups(merge())).hasSize(1);
    assertThat(lakes.column("added")).hasSize(52).containsOnlyOnce(7);
  }

  @Test
  void areNotMadeOfAnotherCodecOrOfRowGroupsThatAreTooSmall() throws IOException {
    lake = lakes.set("compression", "zstd").guest();
    assertThat(rowGroups(merge())).hasSize(1);

    lake = lakes.set("compaction.target.size", "128MB").guest();
    send(lake, new Rows(COLUMNS).add(52, null, null, null, null).build());
    assertThat(rowGroups(merge())).hasSize(1);
  }

  @Test
  void neverTakeInADamagedPage() throws IOException {
    DataFile first = lake.table(STREAM).snapshot().files().values().iterator().next();
    Path path = lakes.directory().resolve(first.key());
    byte[] bytes = Files.readAllBytes(path);
    bytes[100] ^= 1;
    Files.write(path, bytes);

    assertThatThrownBy(this::merge)
        .hasMessageContaining(first.key())
        .hasMessageContaining("backup");
    assertThat(lakes.table().files()).hasSize(2);
  }

  @Test
  void areNotMadeOfAFileWhosePageIndexIsDamaged() throws IOException {
    DataFile first = lake.table(STREAM).snapshot().files().values().iterator().next();
    int at;
    try (ParquetFileReader file =
        StoredFiles.open(new DiskStore(lakes.directory()), first.key(), first.size())) {
      at =
          (int)
              file.getRowGroups().get(0).getColumns().get(0).getColumnIndexReference().getOffset();
    }
    Path path = lakes.directory().resolve(first.key());
    byte[] bytes = Files.readAllBytes(path);
    Arrays.fill(bytes, at, at + 8, (byte) 0);
    Files.write(path, bytes);

    assertThat(rowGroups(merge())).hasSize(1);
    assertThat(lakes.table().count()).isEqualTo(51);
  }

  @Test
  void areNotMadeIfTheFooterWouldBeVeryLong() throws IOException {
    String[] columns =
        IntStream.range(0, 30).mapToObj(n -> "c" + n + " VARCHAR").toArray(String[]::new);
    Object[] values = new Object[columns.length];
    Arrays.fill(values, "x".repeat(1000));
    send(lake, new Rows(columns).add(52, values).build());
    merge(); // From here on, all files have the same columns.
    for (int row = 53; row <= 72; row++) {
      send(lake, new Rows(columns).add(row, values).build());
    }

    assertThat(rowGroups(merge())).hasSize(1);
  }

  private NewFile merge() throws IOException {
    TableState table = lake.table(STREAM).refresh();
    return new Compaction(lake.table(STREAM), () -> false)
        .merge(table.definition(), new ArrayList<>(table.files().values()))
        .orElseThrow();
  }

  private ParquetFileReader open(NewFile file) throws IOException {
    return StoredFiles.open(
        new DiskStore(lakes.directory()), DataFile.keyOf(file.path()), file.size());
  }

  private List<BlockMetaData> rowGroups(NewFile file) throws IOException {
    try (ParquetFileReader reader = open(file)) {
      return reader.getRowGroups();
    }
  }

  private static JsonNode json(String text) throws IOException {
    return new ObjectMapper().readTree(text);
  }
}
