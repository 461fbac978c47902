package io.voltlake.sink.maintenance;

import static io.voltlake.sink.lake.TestLake.STREAM;
import static io.voltlake.sink.lake.TestLake.range;
import static io.voltlake.sink.lake.TestLake.send;
import static io.voltlake.sink.lake.TestLake.sendSingly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Rewrite;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.commit.Slots;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.OnDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HousekeepingTest extends OnDisk {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String PARTITION = "volt_export_date=2026-01-01/";

  /** The table, with a clock that is ahead by more than the default retention. */
  private static OpenTable tomorrow(OpenTable table) {
    return (OpenTable)
        java.lang.reflect.Proxy.newProxyInstance(
            OpenTable.class.getClassLoader(),
            new Class<?>[] {OpenTable.class},
            (proxy, method, arguments) ->
                method.getName().equals("clock")
                    ? InstantSource.offset(table.clock(), Duration.ofDays(1))
                    : method.invoke(table, arguments));
  }

  private static Compaction compaction(Lake lake) throws IOException {
    return new Compaction(lake.table(STREAM), () -> false);
  }

  private Path oldFile(String key) throws IOException {
    Path file = lakes.directory().resolve(key);
    Files.createDirectories(file.getParent());
    return Files.setLastModifiedTime(Files.writeString(file, "x"), FileTime.fromMillis(1000));
  }

  @Test
  void doesAllOfItUnaskedAndKeepsEpochProgressAndRewinds() throws IOException {
    lakes
        .set("compaction.enabled", "true")
        .set("compaction.min.files", "3")
        .set("checkpoint.interval", "4")
        .set("vacuum.interval", "100ms")
        .set("retention.files", "1s")
        .set("retention.log", "1s");
    Lake lake = lakes.owner(7);
    Lake.await(
        lake.submit(
            new Batch(
                STREAM,
                List.of(Rows.sequence(1, 3, Rows.START - 30 * Rows.SECOND)),
                Map.of("offset", 5L),
                Batch.CAUGHT_UP)));
    AtomicLong sent = new AtomicLong();
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(30))
        .until(
            () -> {
              sendSingly(lake, sent.incrementAndGet(), sent.get());
              try (Stream<Path> files = Files.list(lakes.directory().resolve(PARTITION))) {
                return Files.notExists(lakes.logFile(10, "json")) && files.count() < sent.get();
              }
            });
    lake.close();

    Lake restarted = lakes.guest();
    assertThat(send(restarted, Rows.sequence(1, sent.get(), Rows.START)).stored()).isZero();
    assertThat(lakes.table().count()).isEqualTo(3 + sent.get());
    assertThat(Lake.await(restarted.progress(STREAM))).containsEntry("offset", 5L);
    assertThat(restarted.status(STREAM).orElseThrow().rewinds()).hasSize(1);
    assertRefused(() -> sendSingly(lakes.owner(6), 999, 999), Refusal.Reason.NOT_WRITER, "epoch 7");
  }

  @Test
  void compactsBesideAnOwnerWithoutDeposingItOrChangingData() throws IOException {
    Lake owner = lakes.owner(3);
    sendSingly(owner, 1, 5);
    assertThat(compaction(lakes.guest()).mergeAll()).isEqualTo(new Compaction.Result(5, 1));
    assertThat(Files.readString(lakes.logFile(lakes.table().version(), "json")))
        .contains("\"dataChange\":false")
        .doesNotContain("\"dataChange\":true");
    sendSingly(owner, 4, 6);

    assertThat(lakes.ids()).isEqualTo(range(1, 6));
    assertThat(lakes.table().txn(Slots.EPOCH)).contains(3L);
  }

  @Test
  void givesUpAMergeWhoseFilesSomeoneElseMergedFirst() throws IOException {
    Lake lake = lakes.guest();
    sendSingly(lake, 1, 4);
    TableState before = lake.table(STREAM).snapshot();
    compaction(lakes.guest()).mergeAll();

    assertThat(compaction(lake).merge(before.definition(), List.copyOf(before.files().values())))
        .isEmpty();
    assertThat(lakes.ids()).isEqualTo(range(1, 4));
  }

  @Test
  void vacuumsOnlyWhatIsOursDeadAndPastTheRetention() throws IOException {
    Lake lake = lakes.guest();
    sendSingly(lake, 1, 3);
    compaction(lake).mergeAll();
    List<Path> orphans =
        List.of(
            oldFile(PARTITION + "volt-1000-0123456789abcdef.parquet"),
            oldFile("_delta_log/.1.partial"),
            oldFile("_voltlake/ledger/5.json"));
    List<Path> others =
        List.of(
            oldFile("notes.txt"),
            oldFile("nested/part-0.parquet"),
            oldFile("_voltlake/files/1.parquet"),
            oldFile("../outside.parquet"));
    Files.createSymbolicLink(lakes.directory().resolve("volt_export_date=link"), root);

    long version = lakes.table().version();
    assertThat(new Vacuum(lake.table(STREAM), () -> false).run(true).files()).hasSize(3);
    assertThat(orphans).allMatch(Files::exists);
    assertThat(lakes.table().version()).isEqualTo(version);
    assertThat(new Vacuum(lake.table(STREAM), () -> false).run(false).files()).hasSize(3);
    assertThat(orphans).noneMatch(Files::exists);
    assertThat(new Vacuum(tomorrow(lake.table(STREAM)), () -> false).run(false).files())
        .hasSize(3)
        .allMatch(key -> key.startsWith(PARTITION));

    assertThat(others).allMatch(Files::exists);
    assertThat(lakes.ids()).isEqualTo(range(1, 3));
  }

  @Test
  void honoursARetentionThatAnotherEngineSet() throws IOException {
    Lake lake = lakes.guest();
    sendSingly(lake, 1, 3);
    compaction(lake).mergeAll();
    lakes.setPropertyAsStranger("delta.deletedFileRetentionDuration", "INTERVAL 1 day 2 hours");
    assertThat(new Vacuum(tomorrow(lake.table(STREAM)), () -> false).run(false).files()).isEmpty();

    lakes.setPropertyAsStranger("delta.deletedFileRetentionDuration", "soon");
    assertThatThrownBy(() -> new Vacuum(lake.table(STREAM), () -> false).run(false))
        .hasMessageContaining("'soon'");
  }

  @Test
  void neverCommitsAFileThatVacuumTookWhileItsWriterSlept() throws IOException {
    Lake sleeper = lakes.guest();
    sendSingly(sleeper, 1, 1);
    OpenTable table = sleeper.table(STREAM);
    TableState state = table.snapshot();
    NewFile copy =
        new FileCopier(table, state.definition(), () -> false)
            .copy(List.copyOf(state.files().values()), state.definition(), block -> block);
    assertThat(new Vacuum(tomorrow(lakes.guest().table(STREAM)), () -> false).run(false).files())
        .containsExactly(copy.path());

    assertThat(
            table.rewrite(
                Rewrite.compaction(
                    state.definition().schema(),
                    List.copyOf(state.files().values()),
                    List.of(copy))))
        .isFalse();
    sendSingly(sleeper, 2, 2);
    assertThat(lakes.ids()).isEqualTo(range(1, 2));
  }

  @Test
  void opensPastACheckpointThatWasCutOff() throws IOException {
    Lake lake = lakes.set("checkpoint.interval", "3").guest();
    sendSingly(lake, 1, 2);
    lake.close();
    Path checkpoint = lakes.logFile(2, "checkpoint.parquet");
    Files.write(checkpoint, Arrays.copyOf(Files.readAllBytes(checkpoint), 200));

    Lake restarted = lakes.guest();
    assertThat(send(restarted, Rows.sequence(1, 3, Rows.START)).stored()).isOne();
    restarted.close();
    assertThat(lakes.ids()).isEqualTo(range(1, 3));
  }
}
