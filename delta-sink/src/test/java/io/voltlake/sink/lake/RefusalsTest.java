package io.voltlake.sink.lake;

import static io.voltlake.sink.commit.Refusal.Reason.INCOMPATIBLE;
import static io.voltlake.sink.commit.Rows.START;
import static io.voltlake.sink.commit.Rows.sequence;
import static io.voltlake.sink.lake.TestLake.STREAM;
import static io.voltlake.sink.lake.TestLake.range;
import static io.voltlake.sink.lake.TestLake.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.connector.row.Block;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalsTest extends OnDisk {
  private static final Block FIRST = sequence(1, 5, START);
  private static final Block NEXT = sequence(6, 9, START);

  @Test
  void refusesATableOfAnotherSource() throws IOException {
    send(lakes.guest(), FIRST);

    assertRefused(
        () -> send(lakes.set("source", "other").guest(), NEXT),
        INCOMPATIBLE,
        "'voltdb', not 'other'");
    assertThat(lakes.ids()).isEqualTo(range(1, 5));
  }

  @Test
  void refusesSomeoneElsesDeltaTableAndDoesNotListIt() throws IOException {
    send(lakes.guest(), FIRST);
    Path first = lakes.logFile(0, "json");
    Files.writeString(first, Files.readString(first).replace("voltlake.", "other."));
    Lake lake = lakes.guest();

    assertRefused(() -> send(lake, NEXT), INCOMPATIBLE, "someone else's Delta table");
    List<IOException> problems = new ArrayList<>();
    assertThat(lake.statuses(problems::add)).isEmpty();
    assertThat(problems).isEmpty();
  }

  @Test
  void refusesADirectoryOfSomeoneElsesFiles() throws IOException {
    Files.writeString(
        Files.createDirectories(lakes.directory()).resolve("part-0.parquet"), "theirs");

    assertRefused(
        () -> send(lakes.guest(), FIRST), INCOMPATIBLE, "someone else's files", "part-0.parquet");
    assertThat(lakes.directory().resolve("_delta_log")).doesNotExist();
  }

  @Test
  void refusesTwoStreamsInOneTable() throws IOException {
    Lake lake = lakes.set("stream.refunds.table.name", STREAM).guest();
    send(lake, FIRST);

    assertRefused(
        () -> Lake.await(lake.submit(Batch.inOrder("REFUNDS", NEXT))),
        INCOMPATIBLE,
        "table of 'orders'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "..", "../escape", "a/b", "_voltlake", "a\nb"})
  void refusesAStreamNameThatIsNoPlainDirectory(String stream) {
    assertRefused(
        () -> Lake.await(lakes.guest().submit(Batch.inOrder(stream, FIRST))),
        INCOMPATIBLE,
        "table's name");
  }

  @Test
  void refusesANameOutsideTheTeamsPattern() {
    assertRefused(
        () -> send(lakes.set("table.name.pattern", "fin_.*").guest(), FIRST),
        INCOMPATIBLE,
        "fin_.*",
        "stream.orders.table.name");
  }

  @ParameterizedTest
  @CsvSource({
    "voltlake.format, 3, later Voltlake",
    "delta.setTransactionRetentionDuration, interval 1 day, erase"
  })
  void refusesAPropertyThatItCannotHonour(String key, String value, String word)
      throws IOException {
    Lake lake = lakes.guest();
    send(lake, FIRST);
    lakes.setPropertyAsStranger(key, value);

    assertRefused(() -> send(lake, NEXT), INCOMPATIBLE, word);
  }

  @Test
  void refusesAnUpgradedProtocol() throws IOException {
    Lake lake = lakes.guest();
    send(lake, FIRST);
    lakes.commitAsStranger(
        "{\"protocol\":{\"minReaderVersion\":3,\"minWriterVersion\":7,\"readerFeatures\":[],\"writerFeatures\":[]}}");

    assertRefused(() -> send(lake, NEXT), INCOMPATIBLE, "protocol (3, 7)");
  }

  @Test
  void haltsOnAForeignDeleteAcrossRestartsUntilItIsAccepted() throws IOException {
    Lake lake = lakes.set("foreign.changes", "halt").guest();
    send(lake, FIRST);
    lakes.commitAsStranger(
        "{\"remove\":{\"path\":\"volt_export_date=2026-01-01/x.parquet\",\"deletionTimestamp\":1,\"dataChange\":true}}");

    assertRefused(() -> send(lake, NEXT), INCOMPATIBLE, "halted", "Stranger/1");
    assertRefused(() -> send(lakes.guest(), NEXT), INCOMPATIBLE, "halted");
    send(lakes.set("foreign.changes", "warn").guest(), NEXT);
    assertThat(send(lake, sequence(10, 10, START)).stored()).isOne();
  }

  @Test
  void refusesToGuessWhenALogEntryIsEmptyOrMissing() throws IOException {
    TestLake.sendSingly(lakes.guest(), 1, 3);
    Files.write(lakes.logFile(2, "json"), new byte[0]);
    assertRefused(() -> send(lakes.guest(), NEXT), INCOMPATIBLE, "00002.json", "empty or damaged");

    Files.delete(lakes.logFile(2, "json"));
    assertThatThrownBy(() -> send(lakes.guest(), NEXT))
        .hasMessageContainingAll("00002.json", "missing");
    assertThat(lakes.logFile(2, "json")).doesNotExist();
  }

  @Test
  void neitherDropsNorStoresASuspectWhoseFileIsDamaged() throws IOException {
    send(lakes.guest(), FIRST);
    try (Stream<Path> files =
        Files.list(lakes.directory().resolve("volt_export_date=2026-01-01"))) {
      Path file = files.findAny().orElseThrow();
      Files.write(file, new byte[(int) Files.size(file)]);
    }

    assertThatThrownBy(() -> send(lakes.guest(), FIRST))
        .hasMessageContaining("not a whole Parquet file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"missing", "cut short"})
  void namesTheFileThatARepeatNeedsUntilItIsRestored(String damage) throws IOException {
    Lake lake = lakes.guest();
    send(lake, FIRST);
    Path file =
        lakes.directory().resolve(lake.table(STREAM).refresh().files().keySet().iterator().next());
    byte[] backup = Files.readAllBytes(file);
    Files.delete(file);
    if (damage.equals("cut short")) {
      Files.write(file, Arrays.copyOf(backup, backup.length / 2));
    }
    assertThatThrownBy(() -> send(lake, FIRST))
        .hasMessageContainingAll(file.toString(), damage, "Restore it")
        .hasMessageNotContaining("free space");
    Files.write(file, backup);
    assertThat(send(lake, FIRST).repeats()).isEqualTo(5);
  }

  @Test
  void refusesABatchOfTooManyPartitionsBeforeItCreatesTheTable() throws IOException {
    Rows rows = new Rows("born TIMESTAMP");
    range(1, 200_000).forEach(row -> rows.add(row, row % 10_000 * 86_400 * Rows.SECOND));
    Block block = rows.build();
    assertRefused(
        () -> send(lakes.set("partition.by", "date:born").guest(), block),
        INCOMPATIBLE,
        "partition.by=date:born",
        "coarser");
    assertThat(lakes.directory()).doesNotExist();
    assertThat(send(lakes.set("partition.by", "none").guest(), block).stored()).isEqualTo(200_000);
  }

  @Test
  void refusesABatchThatMeetsAnErrorAndCommitsTheNext() throws IOException {
    AtomicBoolean armed = new AtomicBoolean();
    Lake lake =
        lakes.watchedOwner(
            (method, key) -> {
              if (method.equals("upload") && armed.getAndSet(false)) {
                throw new StackOverflowError("planted");
              }
            });
    send(lake, FIRST);
    armed.set(true);
    assertRefused(() -> send(lake, NEXT), Refusal.Reason.UNAVAILABLE, "StackOverflowError");
    send(lake, NEXT);
    assertThat(lakes.ids()).isEqualTo(range(1, 9));
  }

  @Test
  void refusesOnlyTheBatchAtFaultInASharedCommit() throws IOException {
    Lake lake = lakes.guest();
    send(lake, FIRST);
    Block implausible = Rows.of(List.of(new Rows.Id(1L << 40, 1, START)));
    List<CompletableFuture<Receipt>> receipts =
        lake.table(STREAM)
            .inTurn(
                (committer, log) ->
                    Stream.of(implausible, NEXT)
                        .map(block -> lake.submit(Batch.inOrder(STREAM, block)))
                        .toList());

    assertRefused(() -> Lake.await(receipts.get(0)), INCOMPATIBLE, "partition id");
    assertThat(Lake.await(receipts.get(1)).stored()).isEqualTo(4);
  }
}
