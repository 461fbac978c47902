package io.voltlake.sink.files;

import static io.voltlake.sink.files.Export.name;
import static io.voltlake.sink.files.Export.notes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.lake.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImporterTest {
  private Export export;

  @BeforeEach
  void createFolders(@TempDir Path folder) throws IOException {
    export = new Export(folder);
  }

  @Test
  void findsLateFilesWhateverTheirTimesAndOpensNoneTwice() throws Exception {
    FileTime time = Files.getLastModifiedTime(export.write(name("NOTES", 30), notes(5, 6)));
    export.load();
    Files.setLastModifiedTime(export.write(name("NOTES", 20), notes(3, 4)), time);
    Files.setLastModifiedTime(
        export.write("old/" + name("NOTES", 10), notes(1, 2)), FileTime.fromMillis(0));

    JsonNode second = export.load();

    assertThat(export.ids()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    assertThat(second.path("files").asInt()).isEqualTo(2);
    assertThat(second.path("repeats").asInt()).isZero();
    assertThat(export.load("--reload").path("repeats").asInt()).isEqualTo(6);
    assertThat(export.ids()).hasSize(6);
  }

  @Test
  void saysThatASnapshotsCsvIsForSync() throws Exception {
    export.write("NOTES.csv", "\"1\",\"a\"\n");
    export.write("ORDERS.csv", "\"1\",\"\\N\",\"a\",\"2024-02-29 12:30:45.123456\"\n");
    export.write("nightly-NOTES-host_0.csv", "\"1\",\"a\"\n");

    assertThat(export.load().path("problems"))
        .hasSize(3)
        .allSatisfy(problem -> assertThat(problem.asText()).contains("snapshot", "voltlake sync"));
  }

  @Test
  void readsDatesAndBooleansByTheirSchemaFile() throws Exception {
    String columns =
        Stream.concat(
                Schema.METADATA.stream().map(column -> column.name() + ":" + column.type()),
                Stream.of("DAY:DATE", "OPEN:BOOLEAN"))
            .map(
                column ->
                    "{\"name\":\"%s\",\"type\":\"%s\"}".formatted((Object[]) column.split(":")))
            .collect(Collectors.joining(","));
    export.write(
        name("DAYS", 1).replace(".csv", "-schema.json"), "{\"columns\":[" + columns + "]}");
    export.write(name("DAYS", 1), Export.quoted(Export.fields(1, "2024-02-29", "true")));

    export.load();

    assertThat(export.rows("days").get(0))
        .containsEntry("day", LocalDate.of(2024, 2, 29))
        .containsEntry("open", true);
  }

  @Test
  void putsManyFilesInOneCommitAndMakesNoneForNothing() throws Exception {
    for (int minute = 1; minute < 60; minute++) {
      export.write(name("NOTES", minute), notes(minute, minute));
    }
    export.settings.put("batch.max.delay", "1h");
    export.load();
    export.load();

    assertThat(export.ids()).hasSize(59);
    assertThat(DeltaTable.open(export.lake.resolve("notes")).version()).isOne();
  }

  @Test
  void callsAHoleAGapUntilItsFileArrives() throws Exception {
    export.write(name("NOTES", 1), notes(1, 2));
    export.write(name("NOTES", 3), notes(5, 6));
    export.load();
    assertThat(gaps()).containsExactly(new Gap(0, 3, 4, 2));

    export.write(name("NOTES", 2), notes(3, 4));
    export.load();
    assertThat(gaps()).isEmpty();
  }

  @Test
  void takesAHalfWrittenRowOnlyOnceItIsWhole() throws Exception {
    String whole = notes(1, 3);
    export.write(name("NOTES", 1), whole.substring(0, whole.length() - 4));

    assertThat(export.load().path("problems").toString()).contains("line 3", "half-written");
    assertThat(export.ids()).containsExactly(1L, 2L);

    export.write(name("NOTES", 1), whole);
    assertThat(export.load().path("problems")).isEmpty();
    assertThat(export.rows("notes"))
        .extracting(row -> row.get("note"))
        .containsExactlyInAnyOrder("note 1", "note 2", "note 3");
  }

  @Test
  void reportsActiveFilesAndLoadsTheirWholeRowsOnRequest() throws Exception {
    export.write("active-" + name("NOTES", 1), notes(1, 2) + "\"36196");
    export.write(name("NOTES", 2), notes(3, 3));
    export.write("active-" + name("NOTES", 3), notes(4, 4));
    export.write("active-other-20261225070000/1-NOTES.csv", notes(5, 5));
    export.write("other-20261225080000/1-NOTES.csv", notes(6, 6));

    JsonNode summary = export.load();
    assertThat(export.ids()).containsExactly(3L, 6L);
    assertThat(summary.path("abandoned").toString()).contains(name("NOTES", 1), "active-other");
    assertThat(summary.path("active").toString()).contains(name("NOTES", 3));

    assertThat(export.load("--include-abandoned").path("problems")).isEmpty();
    assertThat(export.ids()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    assertThat(export.load().path("abandoned")).isEmpty();
  }

  @Test
  void storesNothingOfABadFileAndAllOfTheOthers() throws Exception {
    export.write(name("NOTES", 1), notes(1, 1));
    export.write(
        name("NOTES", 2), notes(2, 3) + notes(4, 4).replace("\"4\",\"note", "\"four\",\"note"));
    export.write(name("NOTES", 3), notes(5, 5));
    export.write(name("UNKNOWN", 1), notes(1, 1));
    export.write("stray.csv", "a,b\n");
    export.write("README.txt", "hello");

    JsonNode summary = export.load();

    assertThat(export.ids()).containsExactly(1L, 5L);
    assertThat(summary.path("problems")).hasSize(3);
    assertThat(summary.path("problems").toString())
        .contains(name("NOTES", 2) + ": line 3: column id: 'four'", "schema.ddl", "--stream");
  }

  @Test
  void checksAllOfALargeFileBeforeItCommitsAny() throws Exception {
    String rows = notes(1, 200_000);
    export.write(name("NOTES", 1), rows + "broken\n");
    assertThat(export.load().path("problems").toString()).contains("line 200001");
    assertThat(export.ids()).isEmpty();

    export.write(name("NOTES", 1), rows);
    assertThat(export.load().path("repeats").asInt()).isZero();
    assertThat(DeltaTable.open(export.lake.resolve("notes")).count()).isEqualTo(200_000);
  }

  @Test
  void passesOverLoadedPeriodFoldersButSeesALateFileInOne() throws Exception {
    for (int hour = 1; hour <= 5; hour++) {
      export.write("site-202612250" + hour + "0000/1-NOTES.csv", notes(hour, hour));
    }
    // The first folder is always listed, as it tells which tables to ask.
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> export.load().path("foldersNotListed").asInt() == 4);
    assertThat(export.load("--full-scan").path("filesLoadedBefore").asInt()).isEqualTo(5);

    Path late = export.write("site-20261225030000/2-NOTES.csv", notes(6, 6));
    Files.setLastModifiedTime(late, FileTime.fromMillis(0));
    Files.setLastModifiedTime(late.getParent(), FileTime.fromMillis(0));

    assertThat(export.load().path("foldersNotListed").asInt()).isEqualTo(3);
    assertThat(export.ids()).hasSize(6);
  }

  @Test
  void prefersEachGenerationsOwnSchemaFile() throws Exception {
    String internals =
        Schema.METADATA.stream()
            .map(
                column ->
                    "{\"name\":\""
                        + column.name().toUpperCase(Locale.ROOT)
                        + "\",\"type\":\"BIGINT\"},")
            .collect(Collectors.joining());
    export.write(
        "a/site-7-NOTES-20261225070000-schema.json",
        "{\"columns\":["
            + internals
            + "{\"name\":\"ID\",\"type\":\"BIGINT\"},{\"name\":\"N\",\"type\":\"INTEGER\"}]}");
    export.write("b/site-7-NOTES-20261225090000.csv", Export.quoted(Export.fields(2, "2", "42")));
    export.write(name("NOTES", 1), notes(1, 1));

    assertThat(export.load().path("problems")).isEmpty();
    assertThat(export.rows("notes"))
        .extracting(row -> row.get("n"))
        .containsExactlyInAnyOrder(null, 42);
  }

  @Test
  void takesSkipinternalsOnlyOnceDuplicatesAreAccepted() throws Exception {
    export.write(name("NOTES", 1), "\"1\",\"a\"\n\"1\",\"a\"\n");
    assertThat(export.load().path("problems").toString()).contains("line 1", "skipinternals");

    export.settings.putAll(Map.of("export.skipinternals", "true", "export.at.least.once", "true"));
    export.load();
    export.load();

    assertThat(export.ids()).containsExactly(1L, 1L);
    assertThat(export.rows("notes").get(0))
        .containsEntry("volt_export_sequence_number", null)
        .containsEntry("volt_export_timestamp", Instant.parse("2026-12-25T07:01:00Z"));
  }

  @Test
  void followsLinksButNotInCircles() throws Exception {
    Path elsewhere = Files.writeString(export.source.resolveSibling("rows"), notes(1, 9));
    Files.createSymbolicLink(export.source.resolve(name("NOTES", 1)), elsewhere);
    Files.createSymbolicLink(export.source.resolve("again"), export.source);

    assertThat(export.load().path("files").asInt()).isOne();
    assertThat(export.ids()).hasSize(9);
  }

  @Test
  void goesOnWithOtherStreamsWhenATableRefuses() throws Exception {
    export.write(name("NOTES", 1), notes(1, 1));
    export.load();
    export.settings.put("source", "another");
    export.write(name("NOTES", 2), notes(2, 2));
    export.write(name("ORDERS", 1), Export.quoted(Export.fields(1, "1", "NULL", "a", "NULL")));

    assertThat(export.load().path("problems").toString()).contains("stream notes", "another");
    assertThat(export.rows("orders")).hasSize(1);
    assertThat(export.lake.resolve("notes/_voltlake/import").toFile().list()).hasSize(1);

    export.settings.remove("source");
    export.load();
    assertThat(export.ids()).containsExactly(1L, 2L);
  }

  private List<Gap> gaps() throws IOException {
    try (Lake lake = Lake.reading(new Settings(export.settings))) {
      return lake.status("notes").orElseThrow().gaps();
    }
  }
}
