package io.voltlake.sink.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.storage.DiskStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files as other engines write and read them. */
class ForeignFilesTest {
  private static final MessageType STORED =
      MessageTypeParser.parseMessageType(
          "message m { required int64 ID; optional binary note (STRING); optional binary kind (STRING); optional double ratio; optional int96 at; }");
  private static final Schema COLUMNS =
      new Schema(
          List.of(
              new Column("id", ColumnType.BIGINT),
              new Column("note", ColumnType.VARCHAR),
              new Column("kind", ColumnType.VARCHAR),
              new Column("ratio", ColumnType.FLOAT),
              new Column("at", ColumnType.TIMESTAMP)));
  private static final String PADDING = "x".repeat(2000);
  private static final int JULIAN_DAY_OF_1970 = 2_440_588;

  @TempDir Path root;

  private ExampleParquetWriter.Builder writer() {
    return ExampleParquetWriter.builder(new LocalOutputFile(root.resolve("part-0.parquet")))
        .withConf(StoredFiles.CONFIGURATION)
        .withType(STORED);
  }

  /** Row {@code n} is timed {@code n} days before 1970. */
  private static void write(ExampleParquetWriter.Builder builder, int from, int to)
      throws IOException {
    try (ParquetWriter<Group> out = builder.build()) {
      for (int row = from; row < to; row++) {
        ByteBuffer time = ByteBuffer.allocate(12).order(ByteOrder.LITTLE_ENDIAN);
        time.putLong(5000).putInt(JULIAN_DAY_OF_1970 - row);
        Group group =
            new SimpleGroup(STORED)
                .append("ID", (long) row)
                .append("note", row + PADDING)
                .append("ratio", row / 4.0)
                .append("at", Binary.fromConstantByteArray(time.array()));
        out.write(row % 3 == 0 ? group : group.append("kind", "k" + row % 7));
      }
    }
  }

  private void read(DataFiles.BlockConsumer consumer) throws IOException {
    IdentityRange any = IdentityRange.of(min -> OptionalLong.empty(), max -> OptionalLong.empty());
    long size = Files.size(root.resolve("part-0.parquet"));
    new ParquetFiles(new DiskStore(root), Compression.NONE)
        .read(
            new DataFile("part-0.parquet", null, size, 0, 0, any),
            COLUMNS,
            range -> true,
            consumer);
  }

  /** 10,000 rows are too many to load whole, and are read a page at a time. */
  @ParameterizedTest
  @CsvSource({
    "PARQUET_1_0, SNAPPY, 10000",
    "PARQUET_1_0, GZIP, 10000",
    "PARQUET_2_0, ZSTD, 10000",
    "PARQUET_2_0, LZ4_RAW, 10000",
    "PARQUET_2_0, UNCOMPRESSED, 10000",
    "PARQUET_2_0, LZ4_RAW, 100"
  })
  void readsEveryEncodingAndPageVersion(WriterVersion version, CompressionCodecName codec, int rows)
      throws IOException {
    write(
        writer()
            .withWriterVersion(version)
            .withCompressionCodec(codec)
            .withByteStreamSplitEncoding(true),
        0,
        rows);

    AtomicInteger next = new AtomicInteger();
    read(
        block -> {
          for (int row = 0; row < block.rows(); row++) {
            int id = next.getAndIncrement();
            assertThat(valuesOf(block, row))
                .isEqualTo(
                    List.of(
                        (long) id,
                        id + PADDING,
                        id % 3 == 0 ? "null" : "k" + id % 7,
                        id / 4.0,
                        5 - id * 86_400_000_000L));
          }
        });
    assertThat(next).hasValue(rows);
  }

  private static List<Object> valuesOf(Block block, int row) {
    return List.of(
        block.column(0).getLong(row),
        block.column(1).getString(row),
        block.column(2).isNull(row) ? "null" : block.column(2).getString(row),
        block.column(3).getDouble(row),
        block.column(4).getLong(row));
  }

  @Test
  void readsTheNestedRecordsOfALargeCheckpoint() throws IOException {
    String schema =
        "message m { optional group add { optional binary path (STRING); optional group tags (LIST) { repeated group list { optional binary element (STRING); } } } }";
    MessageType type = MessageTypeParser.parseMessageType(schema);
    try (ParquetWriter<Group> out = writer().withType(type).build()) {
      for (int row = 0; row < 10_000; row++) {
        Group record = new SimpleGroup(type);
        Group tags = record.addGroup("add").append("path", row + PADDING).addGroup("tags");
        tags.addGroup("list").append("element", "a");
        tags.addGroup("list").append("element", "b" + row);
        out.write(record);
      }
    }

    AtomicInteger next = new AtomicInteger();
    JsonRecordReader.read(
        new DiskStore(root),
        "part-0.parquet",
        Files.size(root.resolve("part-0.parquet")),
        schema,
        Set.of("add"),
        record ->
            assertThat(record.at("/add/tags/1").asText()).isEqualTo("b" + next.getAndIncrement()));
    assertThat(next).hasValue(10_000);
  }

  @Test
  void checksEachPageOfALargeRowGroup() throws IOException {
    write(writer(), 0, 10_000);
    byte[] bytes = Files.readAllBytes(root.resolve("part-0.parquet"));
    bytes[bytes.length / 2] ^= 1;
    Files.write(root.resolve("part-0.parquet"), bytes);

    assertThatThrownBy(() -> read(block -> {})).hasMessageContainingAll("part-0", "checksum");
  }

  @Test
  void readsSparksLegacyCalendarOnlyWhereItAgreesWithOurs() throws IOException {
    Map<String, String> legacy = Map.of("org.apache.spark.legacyINT96", "");
    write(writer().withExtraMetaData(legacy), 25_567, 25_568);
    read(block -> assertThat(block.rows()).isOne());

    Files.delete(root.resolve("part-0.parquet"));
    write(writer().withExtraMetaData(legacy), 25_568, 25_569);
    assertThatThrownBy(() -> read(block -> {})).hasMessageContainingAll("column at", "CORRECTED");
  }

  @Test
  void tellsSparkThatOurFilesUseTheGregorianCalendar() throws IOException {
    DiskStore store = new DiskStore(root);
    Block rows = Rows.sequence(1, 1, Rows.START);
    TableDefinition table = new TableDefinition(rows.schema(), List.of(), List.of(), Map.of());
    try (DataFiles.Writer out = new ParquetFiles(store, Compression.NONE).create(table, null, 0)) {
      out.write(rows);
      NewFile file = out.finish();
      try (ParquetFileReader in = StoredFiles.open(store, file.path(), file.size())) {
        assertThat(in.getFileMetaData().getKeyValueMetaData())
            .isEqualTo(Map.of("org.apache.spark.version", "3.1.0"));
      }
    }
  }
}
