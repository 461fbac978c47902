package io.voltlake.sink.cut.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.Compaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CutTableTest {
  private static final Instant MIDNIGHT = Instant.parse("2026-03-01T00:00:00Z");

  @TempDir Path directory;
  private Lake lake;
  private CutTable cuts;

  /** Cuts 0 to 12, ten minutes apart, of which every sixth is permanent. */
  @BeforeEach
  void publish() throws IOException {
    lake =
        Lake.claiming(
            new Settings(
                Map.of("lake.uri", directory.toString(), "table.name.pattern", "team_.*")));
    cuts = new CutTable(lake.table(CutTable.NAME));
    assertThat(cuts.newest()).isEmpty();
    for (int number = 0; number <= 12; number++) {
      cuts.append(cut(number));
      if (number == 8) {
        new Compaction(lake.table(CutTable.NAME), () -> false).mergeAll();
      }
    }
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void findsCutsByTimeInMergedAndSingleFiles() throws IOException {
    assertThat(cuts.newest()).contains(cut(12));
    for (int number = 1; number < 12; number++) {
      Instant time = cut(number).completeThrough();
      assertThat(cuts.firstThrough(time)).contains(cut(number));
      assertThat(cuts.firstThrough(time.plusNanos(1))).contains(cut(number + 1));
      assertThat(cuts.lastAtOrBefore(time)).contains(cut(number));
      assertThat(cuts.lastAtOrBefore(time.minusNanos(1))).contains(cut(number - 1));
    }
    assertThat(cuts.firstThrough(MIDNIGHT.plusSeconds(7201))).isEmpty();
  }

  @Test
  void beginsARemovedTableAgainOnlyOnceThatIsAccepted() throws IOException {
    Files.move(directory.resolve(CutTable.DIRECTORY), directory.resolve("_away"));
    assertThatThrownBy(() -> cuts.append(cut(13))).hasMessageEndingWith("voltlake accept voltlake");

    assertThat(lake.accept(CutTable.NAME)).isPresent();
    cuts.append(cut(14));

    assertThat(table().longs("cut")).containsOnly(14L);
  }

  @Test
  void thinningKeepsThePermanentCutsAndTheLastHour() throws IOException {
    cuts.thin(cut(12), Instant.EPOCH);

    assertThat(table().longs("cut").stream().distinct())
        .containsExactly(0L, 6L, 7L, 8L, 9L, 10L, 11L, 12L);
    assertThat(cuts.firstThrough(MIDNIGHT)).contains(cut(0));
    assertThat(table().properties()).containsEntry("voltlake.format", "2");
  }

  @Test
  void aMirrorsVersionGoesOnTheRowsOfItsStreamAndCutOnly() throws IOException {
    cuts.recordMirrorVersion(cut(3), "b", 41);

    assertThat(table().rows())
        .hasSize(26)
        .filteredOn(row -> row.get("mirror_version") != null)
        .extracting(row -> List.of(row.get("cut"), row.get("stream"), row.get("mirror_version")))
        .containsExactly(List.of(3L, "b", 41L));
  }

  private DeltaTable table() {
    return DeltaTable.open(directory.resolve("voltlake_cuts"));
  }

  private static Cut cut(int number) {
    List<Cut.Position> positions =
        Stream.of("a", "b")
            .map(
                stream ->
                    new Cut.Position(
                        stream,
                        1,
                        10L * number,
                        2,
                        3,
                        4,
                        5,
                        OptionalLong.of(6),
                        OptionalLong.empty()))
            .toList();
    return new Cut(
        number,
        MIDNIGHT.plusSeconds(600L * number),
        Instant.EPOCH,
        false,
        number % 6 == 0,
        positions);
  }
}
