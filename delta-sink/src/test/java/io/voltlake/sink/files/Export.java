package io.voltlake.sink.files;

import com.fasterxml.jackson.databind.JsonNode;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.lake.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A folder of exported files, a lake, and imports from the one into the other. */
final class Export {
  static final String DDL =
      "CREATE STREAM ORDERS (ID BIGINT, PRICE DECIMAL, NOTE VARCHAR(64), SEEN TIMESTAMP);"
          + "CREATE STREAM NOTES (ID BIGINT, NOTE VARCHAR(64));";

  final Path source;
  final Path lake;
  final Map<String, String> settings = new HashMap<>();

  Export(Path folder) throws IOException {
    source = Files.createDirectories(folder.resolve("out"));
    lake = folder.resolve("lake");
    settings.put("lake.uri", lake.toString());
    settings.put("schema.ddl", Files.writeString(folder.resolve("ddl.sql"), DDL).toString());
  }

  static String name(String stream, int minute) {
    return "site-5025109354777444351-%s-2026122507%02d00.csv".formatted(stream, minute);
  }

  /** VoltDB's six fields for a row of partition 0, and then the row's own. */
  static List<String> fields(long sequence, String... own) {
    Stream<String> internals =
        LongStream.of(
                3619631923298304L + (sequence << 14),
                1798185316000000L + 1000 * sequence,
                sequence,
                0,
                0,
                1)
            .mapToObj(Long::toString);
    return Stream.concat(internals, Stream.of(own)).toList();
  }

  static String quoted(List<String> fields) {
    return fields.stream()
        .map(field -> field.replace("\"", "\"\""))
        .collect(Collectors.joining("\",\"", "\"", "\"\n"));
  }

  /** Rows of NOTES whose ids are their sequence numbers. */
  static String notes(long first, long last) {
    return LongStream.rangeClosed(first, last)
        .mapToObj(id -> quoted(fields(id, Long.toString(id), "note " + id)))
        .collect(Collectors.joining());
  }

  Path write(String name, String content) throws IOException {
    Path file = source.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content);
  }

  JsonNode load(String... flags) throws IOException, InterruptedException {
    List<String> given = List.of(flags);
    ImportOptions options =
        new ImportOptions(
            List.of(source.toString()),
            null,
            false,
            given.contains("--include-abandoned"),
            given.contains("--full-scan"),
            given.contains("--reload"));
    Settings all = new Settings(settings);
    try (Importer importer = new Importer(all, options);
        Lake guest = Lake.guest(all)) {
      return importer.run(new Destination(guest, guest::store), new Progress(null)).json();
    }
  }

  List<Map<String, Object>> rows(String table) throws IOException {
    return DeltaTable.rowsOf(lake.resolve(table));
  }

  List<Long> ids() throws IOException {
    return rows("notes").stream().map(row -> (Long) row.get("id")).sorted().toList();
  }
}
