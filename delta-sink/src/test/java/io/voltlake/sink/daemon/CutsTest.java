package io.voltlake.sink.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.admin.CutFindings;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.Rewind;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.cut.Cutter;
import io.voltlake.sink.cut.Database;
import io.voltlake.sink.cut.ExportLayout;
import io.voltlake.sink.cut.ExportStatistics;
import io.voltlake.sink.cut.ExportStatistics.Replica;
import io.voltlake.sink.cut.Source;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.TableStatus;
import io.voltlake.sink.volt.VoltCatalog;
import io.voltlake.sink.volt.VoltCatalog.ColumnSize;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real cutter on a real lake, with a VoltDB of one partition that says what a test wants. */
class CutsTest {
  private static final Schema SCHEMA =
      Schema.ofStream(List.of(new Column("memo", ColumnType.VARCHAR)));
  private static final VoltCatalog CATALOG =
      new VoltCatalog(
          "1",
          Optional.empty(),
          Optional.empty(),
          Map.of("s", List.of(new ColumnSize("memo", 400_000, Optional.of(ColumnType.VARCHAR), 1))),
          Set.of());
  private static final long SECOND = 1_000_000;

  private final class Volt implements Database {
    final Map<String, Long> flushed = new TreeMap<>(Map.of("s", 0L));
    long started = now;
    long pending;
    long lastFlushedAt;
    long rowsAtEachBarrier;
    boolean blocked;
    String version = "1";

    @Override
    public ExportLayout layout() {
      ExportLayout.Stream stream = new ExportLayout.Stream(false, CATALOG.maxRowBytes("s"));
      return new ExportLayout(version, 1, Duration.ofSeconds(1), Map.of("s", stream));
    }

    @Override
    public ExportStatistics statistics() {
      return new ExportStatistics(
          started,
          flushed.entrySet().stream()
              .map(
                  stream ->
                      new Replica(
                          new Source(stream.getKey(), 0),
                          "target of " + stream.getKey(),
                          0,
                          now,
                          stream.getValue(),
                          pending,
                          lastFlushedAt,
                          0,
                          true,
                          blocked))
              .toList());
    }

    @Override
    public void barrier() {
      flushed.merge("s", rowsAtEachBarrier, Long::sum);
    }

    @Override
    public void fence() {}
  }

  private long now = 1_800_000_000 * SECOND;
  private final Volt volt = new Volt();
  private Optional<Predicate<Map<String, Long>>> endOfQueue = Optional.empty();
  private Settings settings;
  private Lake lake;
  private Cutter cutter;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    settings = new Settings(Map.of("lake.uri", directory.toString()));
    lake = Lake.claiming(settings);
    cutter = new Cutter(volt, tables(lake), stream -> true, Duration.ofSeconds(10));
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void aCutWaitsForVoltDbToHandItsRowsOverAndIgnoresLaterOnes() throws IOException {
    volt.flushed.put("s", 5L);
    volt.pending = 5;
    assertThat(cut()).isEmpty();
    assertThat(cutter.status().heldBy()).containsOnlyKeys("s");

    store(1, 8);
    volt.flushed.put("s", 8L);
    volt.pending = 0;
    Cut cut = publish().orElseThrow();

    assertThat(cut.whole()).isTrue();
    assertThat(cut.positions()).extracting(Cut.Position::lastSequence).containsExactly(5L);
    assertThat(status(cut).rewinds()).isEmpty();
  }

  @Test
  void rowsLostInTheMiddleAndAtTheEndAreCountedOnce() throws IOException {
    store(1, 2);
    store(4, 5);
    volt.flushed.put("s", 8L);

    Cut cut = cut().orElseThrow();

    assertThat(cut.whole()).isFalse();
    assertThat(cut.missingRows()).isEqualTo(4);
    List<Gap> gaps = List.of(new Gap(0, 3, 3, 1), new Gap(0, 6, 8, 3));
    assertThat(status(cut).gaps()).isEqualTo(gaps);
    store(9, 9);
    assertThat(status(cut).gaps()).isEqualTo(gaps);
  }

  @Test
  void lostRowsThatAreDeliveredLaterBelongToTheCutThatMissedThem() throws IOException {
    store(1, 2);
    now += SECOND;
    long lostRowExported = now;
    volt.flushed.put("s", 3L);

    assertThat(cut().orElseThrow().positions())
        .allMatch(position -> position.exportedThrough() >= lostRowExported)
        .hasSize(1);
  }

  @Test
  void rowsThatAnotherEngineDeletedAreMissing() throws IOException {
    store(1, 3);
    store(4, 6);
    volt.flushed.put("s", 6L);
    TableState state = lake.table("s").snapshot();
    DataFile first =
        state.files().values().stream()
            .filter(file -> file.identities().overlaps(new IdentityRange(0, 0, 1, 1, now, now)))
            .findAny()
            .orElseThrow();
    String remove = "{\"remove\":{\"path\":\"%s\",\"deletionTimestamp\":1,\"dataChange\":true}}\n";
    lake.store("s")
        .putIfAbsent(
            String.format(Locale.ROOT, "_delta_log/%020d.json", state.version() + 1),
            remove.formatted(first.path()).getBytes(UTF_8));

    Cut cut = cut().orElseThrow();

    assertThat(cut.missingRows()).isEqualTo(3);
    assertThat(cut.whole()).isFalse();
    assertThat(status(cut).gaps()).containsExactly(new Gap(0, 1, 3, 3));
  }

  @Test
  void rowsBehindABlockedQueueAreNotGivenUp() throws IOException {
    store(1, 2);
    volt.flushed.put("s", 4L);
    volt.blocked = true;

    assertThat(cut()).isEmpty();
    volt.blocked = false;
    assertThat(publish().orElseThrow().missingRows()).isEqualTo(2);
  }

  @Test
  void aRecoveryDropsWaitingCutsAndIsARewindAtOnce() throws IOException {
    store(1, 9);
    volt.flushed.put("s", 12L);
    volt.pending = 3;
    cut();

    recover(6);
    Cut cut = cut().orElseThrow();

    assertThat(cutter.status().dropped()).isEqualTo(1);
    assertThat(cut.whole()).isFalse();
    assertThat(cut.rolledBackRows()).isEqualTo(3);
    assertThat(status(cut).rewinds()).extracting(Rewind::sequence).containsExactly(7L);
    store(7, 7);
    assertThat(status(cut).rewinds()).extracting(Rewind::rows).containsExactly(3L);
  }

  @Test
  void oldRowsDoNotStandInForNewOnesThatWereLost() throws IOException {
    store(1, 9);
    recover(9);
    volt.lastFlushedAt = now;

    assertThat(cut().orElseThrow().missingRows()).isEqualTo(1);
  }

  @Test
  void aPhantomFromANodeThatWasCutOffIsNeverInAWholeCut() throws IOException {
    store(1, 6);
    volt.flushed.put("s", 6L);
    volt.pending = 1;
    assertThat(cut()).as("the real row 6 is still in VoltDB").isEmpty();

    now += 5 * SECOND;
    store(6, 6);
    volt.pending = 0;

    assertThat(publish().orElseThrow().whole()).isFalse();
  }

  @Test
  void holesInAMergedRunAreCountedOnlyUpToTheCut() throws IOException {
    store(LongStream.rangeClosed(1, 400).filter(number -> number % 2 == 1), "", Map.of());
    for (long position : List.of(3L, 100L, 301L)) {
      volt.flushed.put("s", position);
      assertThat(cut().orElseThrow().missingRows()).isEqualTo(position / 2);
    }
  }

  @Test
  void rowsInKafkaAreLateAndNotLostUntilTheTopicIsRead() throws IOException {
    store(LongStream.of(1, 3), "", Map.of("offset", 2L));
    volt.flushed.put("s", 4L);
    endOfQueue = Optional.of(progress -> progress.get("offset") >= 3);
    assertThat(cut()).isEmpty();

    store(LongStream.of(2), "", Map.of("offset", 3L));

    assertThat(publish().orElseThrow().missingRows()).isEqualTo(1);
  }

  @Test
  void aQueueThatCannotBeSeenNeverMakesRowsMissing() throws IOException {
    store(LongStream.of(1), "", Map.of("files", 1L));
    volt.flushed.put("s", 2L);
    assertThat(cut()).isEmpty();

    store(LongStream.of(2), "", Map.of("files", 2L));

    assertThat(publish().orElseThrow().whole()).isTrue();
  }

  @Test
  void theRealSizeOfWideRowsDecidesWhetherABlockMayHaveFilled() throws IOException {
    volt.rowsAtEachBarrier = 10;
    store(1, 20);
    store(LongStream.rangeClosed(21, 40), "x".repeat(200_000), Map.of());

    Optional<Cut> small = cut();

    assertThat(small).isPresent();
    assertThat(cut()).isEqualTo(small);
    assertThat(cutter.status().problem().orElseThrow()).contains("filled a whole block");
  }

  @Test
  void aStreamThatLostAllItsRowsIsNotWhole() throws IOException {
    volt.flushed.put("s", 4L);

    assertThat(cut().orElseThrow().missingRows()).isEqualTo(4);
  }

  @Test
  void aStreamThatGoesElsewhereIsLeftOutOnceAnotherTargetIsKnownToBeOurs() throws IOException {
    volt.flushed.put("other", 7L);
    assertThat(cut()).isEmpty();
    store(1, 1);
    volt.flushed.putAll(Map.of("s", 1L, "other", 7L));

    assertThat(cut().orElseThrow().positions())
        .extracting(Cut.Position::stream)
        .containsExactly("s");
  }

  @Test
  void aChangeOfSchemaDropsAWaitingCut() throws IOException {
    cutter.take(Instant.EPOCH);
    volt.version = "2";

    assertThat(publish()).isEmpty();
    assertThat(cutter.isWaiting()).isFalse();
  }

  @Test
  void theNextWriterCarriesOnAndTheLastCanPublishNoMore() throws IOException {
    Cut first = cut().orElseThrow();
    try (Lake next = Lake.claiming(settings)) {
      Cutter successor = new Cutter(volt, tables(next), stream -> true, Duration.ofSeconds(10));
      successor.take(first.completeThrough().minusSeconds(60));
      successor.publishReady(volt.statistics());

      assertThatThrownBy(this::cut).hasMessageContaining("another writer");
      Cut second = tables(next).newestCut().orElseThrow();
      assertThat(second.number()).isEqualTo(first.number() + 1);
      assertThat(second.completeThrough()).isEqualTo(first.completeThrough());
    }
  }

  @Test
  void twoWritersNeverBothPublishTheFirstCut() throws IOException {
    try (Lake next = Lake.claiming(settings)) {
      Cutter successor = new Cutter(volt, tables(next), stream -> true, Duration.ofSeconds(10));
      successor.resume(); // There is no table of cuts to claim yet.
      successor.take(Instant.now());
      assertThat(cut().orElseThrow().number()).isOne();

      successor.publishReady(volt.statistics());
      successor.take(Instant.now());
      successor.publishReady(volt.statistics());

      Cut newest = tables(next).newestCut().orElseThrow();
      assertThat(newest.number()).isEqualTo(2);
      assertThat(successor.status().dropped()).isOne();
    }
  }

  @Test
  void aLongBacklogKeepsFewCutsButTheFirstOfEachQuarterHour() throws IOException {
    volt.flushed.put("s", 1L);
    volt.pending = 1;
    long start = now;
    for (; now < start + 7200 * SECOND; now += 10 * SECOND) {
      cutter.take(Instant.ofEpochSecond(now / SECOND));
    }
    store(1, 1);
    volt.pending = 0;

    assertThat(publish().orElseThrow().number()).isEqualTo(256);
    for (long quarter = start; quarter < start + 7200 * SECOND; quarter += 900 * SECOND) {
      Instant time = Instant.ofEpochSecond(quarter / SECOND);
      Cut first = tables(lake).cuts().firstThrough(time).orElseThrow();
      assertThat(first.completeThrough()).isEqualTo(time);
      assertThat(first.permanent()).isTrue();
    }
  }

  private CutTables tables(Lake in) {
    return new CutTables(in, in, () -> CATALOG, stream -> endOfQueue);
  }

  private void recover(long position) {
    now += 60 * SECOND;
    volt.started = now;
    volt.flushed.put("s", position);
    volt.pending = 0;
  }

  private Optional<Cut> cut() throws IOException {
    now += SECOND;
    cutter.take(Instant.ofEpochSecond(now / SECOND));
    return publish();
  }

  private Optional<Cut> publish() throws IOException {
    cutter.publishReady(volt.statistics());
    return tables(lake).cuts().newest();
  }

  private TableStatus status(Cut cut) throws IOException {
    return CutFindings.addTo(lake.status("s").orElseThrow(), cut);
  }

  private void store(long first, long last) throws IOException {
    store(LongStream.rangeClosed(first, last), "", Map.of());
  }

  private void store(LongStream numbers, String memo, Map<String, Long> progress)
      throws IOException {
    BlockBuilder rows = new BlockBuilder(SCHEMA);
    numbers.forEach(
        number -> {
          long[] internals = {number, now, number, 0, 0, 1};
          for (int column = 0; column < internals.length; column++) {
            rows.column(column).addLong(internals[column]);
          }
          rows.column(internals.length).addString(memo);
          rows.endRow();
        });
    long complete = progress.isEmpty() ? Batch.CAUGHT_UP : Batch.INCOMPLETE;
    Lake.await(lake.submit(new Batch("s", List.of(rows.build()), progress, complete)));
  }
}
