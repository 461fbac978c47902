package io.voltlake.check.table;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Writes a table in Voltlake's format by hand, so that a test can plant any fault in it. */
public final class TableFixture {
  /** The export time, in microseconds, of a row at second 0. */
  public static final long START = 1_700_000_000_000_000L;

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final MessageType PARQUET =
      MessageTypeParser.parseMessageType(
          """
          message row {
            optional int64 volt_export_timestamp (TIMESTAMP(MICROS,true));
            optional int64 volt_export_sequence_number;
            optional int64 volt_partition_id;
            optional int32 volt_export_operation (INTEGER(8,true));
            optional int64 id;
            optional binary label (STRING);
          }""");

  private final Path directory;
  private long version = -1;
  private int files;

  /** An exported row. A sequence number of 0 stands for a row with no identity. */
  public record Row(
      int partition, long sequence, long second, int operation, long id, String label) {
    public static Row insert(long sequence, long second, long id) {
      return new Row(0, sequence, second, 1, id, "row " + id);
    }
  }

  public TableFixture(Path directory) throws IOException {
    this.directory = directory;
    Files.createDirectories(directory.resolve("_delta_log"));
    commit(
        Map.of("protocol", Map.of("minReaderVersion", 1, "minWriterVersion", 2)),
        metadata("stream"),
        txn("voltlake.epoch", 1));
  }

  /** Inserts whose sequence number, second and id are all the same number. */
  public static List<Row> inserts(long first, long last) {
    return LongStream.rangeClosed(first, last).mapToObj(n -> Row.insert(n, n, n)).toList();
  }

  public static Map<String, ?> metadata(String kind) throws IOException {
    return metadata(kind, "1");
  }

  public static Map<String, ?> metadata(String kind, String format) throws IOException {
    List<Map<String, ?>> fields =
        List.of(
            field("volt_export_timestamp", "timestamp"),
            field("volt_export_sequence_number", "long"),
            field("volt_partition_id", "long"),
            field("volt_export_operation", "byte"),
            field("id", "long"),
            field("label", "string"),
            field("volt_export_date", "date"));
    return Map.of(
        "metaData",
        Map.of(
            "id", "fixture",
            "format", Map.of("provider", "parquet", "options", Map.of()),
            "schemaString", JSON.writeValueAsString(Map.of("type", "struct", "fields", fields)),
            "partitionColumns", List.of("volt_export_date"),
            "configuration",
                Map.of(
                    "voltlake.format",
                    format,
                    "voltlake.stream",
                    "orders",
                    "voltlake.kind",
                    kind,
                    "voltlake.mirror.key",
                    "id")));
  }

  public static Map<String, ?> txn(String appId, long value) {
    return Map.of("txn", Map.of("appId", appId, "version", value));
  }

  public Path directory() {
    return directory;
  }

  public TableLocation location() {
    return TableLocation.of(directory);
  }

  /** Writes the rows to a file, commits it, and returns it. */
  public Path append(List<Row> rows) throws IOException {
    Path file = write(rows);
    commit(add(file, rows, true));
    return file;
  }

  /** Writes a data file and does not commit it. */
  public Path write(List<Row> rows) throws IOException {
    Path file = directory.resolve("part " + files++ + "%.parquet");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withConf(new PlainParquetConfiguration())
            .withType(PARQUET)
            .withDictionaryEncoding(false)
            .build()) {
      for (Row row : rows) {
        Group group = new SimpleGroup(PARQUET).append("id", row.id()).append("label", row.label());
        if (row.sequence() != 0) {
          group
              .append("volt_export_timestamp", START + row.second() * 1_000_000)
              .append("volt_export_sequence_number", row.sequence())
              .append("volt_partition_id", (long) row.partition())
              .append("volt_export_operation", row.operation());
        }
        writer.write(group);
      }
    }
    return file;
  }

  public Map<String, ?> add(Path file, List<Row> rows, boolean dataChange) throws IOException {
    var ids = rows.stream().mapToLong(Row::id).summaryStatistics();
    Map<String, ?> statistics =
        Map.of(
            "numRecords", rows.size(),
            "minValues", Map.of("id", ids.getMin()),
            "maxValues", Map.of("id", ids.getMax()));
    return Map.of(
        "add",
        Map.of(
            "path", encoded(file),
            "partitionValues", Map.of("volt_export_date", "2023-11-14"),
            "size", Files.size(file),
            "modificationTime", 0,
            "dataChange", dataChange,
            "stats", JSON.writeValueAsString(statistics)));
  }

  public Map<String, ?> remove(Path file, boolean dataChange) {
    return Map.of("remove", Map.of("path", encoded(file), "dataChange", dataChange));
  }

  public void commit(Object... actions) throws IOException {
    commitAs("Voltlake/test", actions);
  }

  public void commitAs(String engine, Object... actions) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add(JSON.writeValueAsString(Map.of("commitInfo", Map.of("engineInfo", engine))));
    for (Object action : actions) {
      lines.add(JSON.writeValueAsString(action));
    }
    Files.write(logEntry(++version), lines);
  }

  public Path logEntry(long entry) {
    return directory.resolve("_delta_log/%020d.json".formatted(entry));
  }

  private String encoded(Path file) {
    return directory.toUri().relativize(file.toUri()).getRawPath();
  }

  private static Map<String, ?> field(String name, String type) {
    return Map.of("name", name, "type", type, "nullable", true, "metadata", Map.of());
  }
}
