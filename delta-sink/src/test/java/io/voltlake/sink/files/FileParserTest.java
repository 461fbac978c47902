package io.voltlake.sink.files;

import static io.voltlake.sink.files.Export.fields;
import static io.voltlake.sink.files.Export.quoted;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.config.Declarations;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsLoader;
import io.voltlake.sink.config.Sources;
import io.voltlake.sink.files.csv.BadFile;
import io.voltlake.sink.files.csv.FileParser;
import io.voltlake.sink.files.csv.Layout;
import io.voltlake.sink.storage.DiskStore;
import io.voltlake.sink.text.RowDecoder;
import io.voltlake.sink.text.SchemaHistory;
import io.voltlake.sink.text.StreamVersions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileParserTest {
  private static final String NOTE = "Zoë, \"b\"\nc";
  private static final List<List<String>> ROWS =
      List.of(
          fields(1, "1234567890123456789", "12.340000000000", NOTE, "2024-02-29 12:30:45.123"),
          fields(2, "2", "NULL", "", "NULL"));
  private static final List<String> VALUES =
      List.of(
          "1|1234567890123456789|12.340000000000|" + NOTE + "|1709209845123000", "2|2|null||null");
  private static final String HEADER =
      "VOLT_TRANSACTION_ID,VOLT_EXPORT_TIMESTAMP,VOLT_EXPORT_SEQUENCE_NUMBER,VOLT_PARTITION_ID,"
          + "VOLT_SITE_ID,VOLT_EXPORT_OPERATION,ID,PRICE,NOTE,SEEN\n";
  private static final String EXPORTED = quoted(ROWS.get(0)) + quoted(ROWS.get(1));

  private Export export;
  private long cutAtLine;

  @BeforeEach
  void createFolders(@TempDir Path folder) throws IOException {
    export = new Export(folder);
  }

  static Stream<Arguments> sameTable() throws IOException {
    return Stream.of(
        text("as exported", "csv", EXPORTED),
        text("BOM", "csv", "\uFEFF" + EXPORTED),
        text("CRLF", "csv", resaved(",", "\r\n")),
        text("CR", "csv", resaved(",", "\r")),
        text("semicolons", "csv", resaved(";", "\n")),
        text("tabs", "csv", resaved("\t", "\n")),
        text("header", "csv", HEADER + EXPORTED),
        text(
            "title",
            "csv",
            "sep=;\nOrders, December;;;;;;;;;\n\n" + HEADER.replace(',', ';') + resaved(";", "\n")),
        text(
            "columns moved",
            "csv",
            reversed(List.of(HEADER.strip().split(",")))
                + reversed(ROWS.get(0))
                + reversed(ROWS.get(1))),
        text("empty rows", "csv", "\n" + resaved(",", "\n \n,,,,,,,,,\n")),
        text("empty column", "csv", resaved(",", ",\n")),
        text("no last line end", "csv", EXPORTED.stripTrailing()),
        text("the exporter's TSV", "tsv", bare(ROWS)),
        arguments("UTF-16", "csv", EXPORTED.getBytes(UTF_16)),
        arguments(
            "gzip in two members",
            "csv.gz",
            gzip(EXPORTED.substring(0, 9), EXPORTED.substring(9))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("sameTable")
  void readsTheSameRows(String form, String extension, byte[] content) throws Exception {
    assertThat(read("orders", extension, content)).as(form).isEqualTo(VALUES);
  }

  static Stream<Arguments> refused() throws IOException {
    String minimal = resaved(",", "\n");
    byte[] zipped = gzip(EXPORTED);
    return Stream.of(
        text(
            "line 1: column id: '1.23457E+18' has been rounded",
            "csv",
            minimal.replace("1234567890123456789", "1.23457E+18")),
        text(
            "line 1: column id: '1234567890123450000' looks rounded",
            "csv",
            minimal.replace("3456789,", "3450000,")),
        text(
            "line 3: column volt_transaction_id",
            "tsv",
            bare(ROWS).replace("4688\t", "4680\t").replace("1072\t", "1070\t")),
        text(
            "line 1: column price: '12345678901.2346' looks rounded",
            "csv",
            minimal.replace("12.340000000000", "12345678901.2346")),
        text(
            "line 1: column price: '12,34'",
            "csv",
            resaved(";", "\n").replace("12.340000000000", "12,34")),
        text("line 3: column id: '2.000'", "csv", minimal.replace(",2,NULL", ",2.000,NULL")),
        text(
            "line 1: column seen",
            "csv",
            minimal.replace("2024-02-29 12:30:45.123", "29/02/2024 12:30")),
        text(
            "line 1: the header lacks the column price",
            "csv",
            HEADER.replace("PRICE", "COST") + EXPORTED),
        text("line 2: the row has a value in a column that", "csv", HEADER + resaved(",", ",x\n")),
        text(
            "line 1: spaces follow the separators",
            "csv",
            String.join(", ", fields(1, "1", "1", "a")) + ",NULL\n"),
        text("line 1: the file's line ends were changed", "csv", EXPORTED.replace("\n", "\r\n")),
        text("line 1: the quotes around", "tsv", resaved("\t", "\n")),
        text(
            "line 3: column volt_transaction_id: '3619631923331070' looks rounded",
            "csv",
            EXPORTED.replace("4688", "4690").replace("1072", "1070")),
        text("line 4: the row has 2 fields", "csv", EXPORTED + "Total,2\n"),
        text("line 1: column volt_transaction_id", "csv", "\"x" + EXPORTED.substring(1)),
        text("line 1: the file has text, but no row", "csv", "<html>Not found</html>\n"),
        text("line 1: this is a workbook", "csv", "PK\3\4..."),
        text("line 1: the row is longer than 8 MB", "csv", "\"" + "x".repeat(9 << 20)),
        arguments("line 1: column note", "csv", EXPORTED.getBytes(ISO_8859_1)),
        arguments("gzip data", "csv.gz", Arrays.copyOf(zipped, zipped.length - 3)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("refused")
  void namesTheLineAndCause(String message, String extension, byte[] content) {
    assertThatThrownBy(() -> read("orders", extension, content))
        .isInstanceOf(BadFile.class)
        .hasMessageContaining(message);
  }

  @Test
  void readsAmbiguousFilesAsTold() throws Exception {
    export.settings.putAll(Map.of("import.line.breaks", "lf", "import.encoding", "windows-1252"));
    assertThat(read("orders", "csv", EXPORTED.replace("\n", "\r\n").getBytes(ISO_8859_1)))
        .isEqualTo(VALUES);
    export.settings.put("export.type", "quoted-tsv");
    assertThat(read("orders", "tsv", resaved("\t", "\n").getBytes(ISO_8859_1))).isEqualTo(VALUES);
  }

  @Test
  void keepsTheExportersOwnCarriageReturnsAndRoundNumbers() throws Exception {
    String row = quoted(fields(1, "1000000000000000000", "a\r\nb\r"));

    assertThat(read("notes", "csv", row.getBytes(UTF_8)))
        .containsExactly("1|1000000000000000000|a\r\nb\r");
  }

  @Test
  void takesTransactionIdsThatAreRoundByChance() throws Exception {
    String rows = quoted(fields(4, "4", "a")) + quoted(fields(9, "9", "b"));
    String replicated = rows.replace("\"0\",\"0\"", "\"16383\",\"0\"");

    for (String content : List.of(rows, replicated, replicated.replace("\"", ""))) {
      assertThat(read("notes", "csv", content.getBytes(UTF_8))).hasSize(2);
    }
    assertThat(rows).contains("3619631923363840", "3619631923445760");
  }

  @Test
  void honoursTheExportersDelimiters() throws Exception {
    export.settings.put("export.delimiters", "|'\\&#30;");
    String row =
        fields(1, "1", "it\\'s\n\\\\").stream().collect(Collectors.joining("'|'", "'", "'\u001E"));

    assertThat(read("notes", "csv", row.getBytes(UTF_8))).containsExactly("1|1|it's\n\\");
  }

  static Stream<Arguments> delimiters() {
    return Stream.of(
        arguments("|\"\"\\n", "|\"\"\n"),
        arguments("\\t\"\"\\r", "\t\"\"\r"),
        arguments("|'\\\\\\n", "|'\\\n"),
        arguments("&#x7C;&quot;&quot;&#10;", "|\"\"\n"),
        arguments("\\1\\2\\3\\4", "\1\2\3\4"),
        arguments("\\u00a6\u00fe\u00fe\\n", "\u00a6\u00fe\u00fe\n"),
        arguments("\u2502\"\\\\\u00b6", "\u2502\"\\\u00b6"),
        arguments("|\\0\\0\\n", "|\0\0\n"),
        arguments("\u00a6\\u0000\\\\\\r", "\u00a6\0\\\r"),
        arguments(",\"\\0\\n", ",\"\0\n"));
  }

  @ParameterizedTest
  @MethodSource("delimiters")
  void readsWhatTheExporterWritesWithAnyDelimiters(String property, String marks) throws Exception {
    Path file =
        Files.writeString(
            export.lake.resolveSibling("a.properties"), "export.delimiters=" + property);
    String inFile =
        SettingsLoader.load(
                new Declarations(ImportSettings.ALL),
                new Sources(file, null, Map.of(), List.of()),
                key -> false,
                false)
            .settings()
            .withPrefix("export.")
            .get("delimiters");
    String note = "Zo\u00eb \"a\" it's\\ \u00fe,\"\n";
    String quote = marks.substring(1, 2).replace("\0", "");
    String escape = marks.substring(2, 3).replace("\0", "");
    StringBuilder written = new StringBuilder();
    for (char next : note.toCharArray()) {
      written.append(next == marks.charAt(1) || next == marks.charAt(2) ? escape : "").append(next);
    }
    String rows =
        Stream.of(
                fields(1, "1", "NULL", written.toString(), "NULL"),
                fields(2, "2", "NULL", "", "NULL"))
            .map(
                row ->
                    quote
                        + String.join(quote + marks.charAt(0) + quote, row)
                        + quote
                        + marks.charAt(3))
            .collect(Collectors.joining());

    for (String given : List.of(property, inFile)) {
      export.settings.put("export.delimiters", given);
      assertThat(read("orders", "csv", rows.getBytes(UTF_8)))
          .containsExactly("1|1|null|" + note + "|null", "2|2|null||null");
    }
  }

  @Test
  void takesLineBreaksInTheLastColumnOfTsvOnlyIfItIsDeclared() throws Exception {
    byte[] content = bare(List.of(fields(1, "1", "a\n\nb"), fields(2, "2", "c\r"))).getBytes(UTF_8);
    assertThatThrownBy(() -> read("notes", "tsv", content))
        .hasMessageContainingAll("line 2", "export.type");

    export.settings.put("export.type", "tsv");
    assertThat(read("notes", "tsv", content)).containsExactly("1|1|a\n\nb", "2|2|c\r");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "tsv"})
  void takesNoPartOfARowWhereverTheFileIsCut(String extension) throws Exception {
    List<List<String>> rows = List.of(fields(1, "1", "say \"hi\""), fields(2, "22", "x \"é\" y"));
    List<String> values = List.of("1|1|say \"hi\"", "2|22|x \"é\" y");
    String text = extension.equals("csv") ? quoted(rows.get(0)) + quoted(rows.get(1)) : bare(rows);
    byte[] whole = text.getBytes(UTF_8);

    for (int length = 3; length <= whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      int ended = (int) new String(cut, UTF_8).chars().filter(next -> next == '\n').count();
      assertThat(read("notes", extension, cut)).isEqualTo(values.subList(0, ended));
    }
    read("notes", extension, Arrays.copyOf(whole, whole.length - 1));
    assertThat(cutAtLine).isEqualTo(2);
  }

  /** Each row as its sequence number and own values. */
  private List<String> read(String stream, String extension, byte[] content) throws Exception {
    String name = "file." + extension;
    Files.write(export.source.resolve(name), content);
    Settings settings = new Settings(export.settings);
    StreamVersions versions = SchemaHistory.load(settings).versionsOf(stream).orElseThrow();
    RowDecoder decoder = new RowDecoder(stream, versions, false, settings);
    Listing listing = new Listing(new Folder(new DiskStore(export.source), ""), 0, 0, 0);
    SourceFile file = new SourceFile(listing, name, stream, content.length, 0, 0, false);
    Layout layout = ImportSettings.layout(versions.schemas(), false, false, settings);
    cutAtLine = new FileParser(file.open(new byte[0]), layout, decoder).read(() -> {}).cutAtLine();
    return decoder.drain().stream()
        .flatMap(block -> IntStream.range(0, block.rows()).mapToObj(row -> show(block, row)))
        .toList();
  }

  private static String show(Block block, int row) {
    StringBuilder text =
        new StringBuilder().append(block.column(Schema.SEQUENCE_NUMBER).getLong(row));
    for (int position = Schema.METADATA.size(); position < block.schema().size(); position++) {
      ColumnVector column = block.column(position);
      Object value =
          switch (column.type()) {
            case VARCHAR -> column.getString(row);
            case DECIMAL -> column.getDecimal(row);
            default -> column.getLong(row);
          };
      text.append('|').append(column.isNull(row) ? null : value);
    }
    return text.toString();
  }

  /** Quoted only where needed, as a spreadsheet saves. */
  private static String resaved(String separator, String lineEnd) {
    return ROWS.stream()
        .map(
            row ->
                String.join(separator, row).replace(NOTE, quoted(List.of(NOTE)).stripTrailing())
                    + lineEnd)
        .collect(Collectors.joining());
  }

  private static String reversed(List<String> row) {
    List<String> cells = new ArrayList<>(row);
    Collections.reverse(cells);
    return quoted(cells).replace("\",\"", "\";\"");
  }

  private static String bare(List<List<String>> rows) {
    return rows.stream().map(row -> String.join("\t", row) + "\n").collect(Collectors.joining());
  }

  private static Arguments text(String what, String extension, String content) {
    return arguments(what, extension, content.getBytes(UTF_8));
  }

  private static byte[] gzip(String... members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String member : members) {
      try (OutputStream out = new GZIPOutputStream(bytes)) {
        out.write(member.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }
}
