package io.voltlake.sink.lake;

import static io.voltlake.sink.commit.Refusal.Reason.INCOMPATIBLE;
import static io.voltlake.sink.commit.Refusal.Reason.UNAVAILABLE;
import static io.voltlake.sink.commit.Rows.START;
import static io.voltlake.sink.commit.Rows.sequence;
import static io.voltlake.sink.lake.TestLake.STREAM;
import static io.voltlake.sink.lake.TestLake.range;
import static io.voltlake.sink.lake.TestLake.send;
import static io.voltlake.sink.lake.TestLake.sendSingly;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.connector.row.Block;
import io.voltlake.sink.commit.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NothingGoesBackwardsTest extends OnDisk {
  private static final Block NEXT = sequence(4, 4, START);
  private static final String COMMAND = "voltlake accept orders";

  @TempDir private Path elsewhere;

  /** Moves the table to safety, and leaves nothing, another table or an old copy in its place. */
  private void damage(String kind) throws IOException {
    Path real = Files.move(lakes.directory(), elsewhere.resolve("real"));
    if (kind.equals("replaced")) {
      try (TestLake other = new TestLake(elsewhere.resolve("other"))) {
        send(other.guest(), sequence(1, 1, START));
        other.close();
        Files.move(other.directory(), lakes.directory());
      }
    } else if (kind.equals("shorter")) {
      try (Stream<Path> files = Files.walk(real)) {
        for (Path file : files.toList()) {
          Files.copy(file, lakes.directory().resolve(real.relativize(file)));
        }
      }
      Files.delete(lakes.logFile(3, "json"));
    }
  }

  private void putBack() throws IOException {
    if (Files.exists(lakes.directory())) {
      Files.move(lakes.directory(), elsewhere.resolve("damaged"));
    }
    Files.move(elsewhere.resolve("real"), lakes.directory());
  }

  private Lake writerAfter(String kind, boolean restart) throws IOException {
    Lake lake = lakes.owner(1);
    sendSingly(lake, 1, 3);
    if (restart) {
      lake.close();
    }
    damage(kind);
    return restart ? lakes.owner(2) : lake;
  }

  private List<IOException> statusProblems() throws IOException {
    List<IOException> problems = new ArrayList<>();
    lakes.guest().statuses(problems::add);
    return problems;
  }

  @ParameterizedTest
  @CsvSource({
    "removed, false", "removed, true",
    "replaced, false", "replaced, true",
    "shorter, false", "shorter, true"
  })
  void refusesUntilTheTableIsBack(String kind, boolean restart) throws IOException {
    Lake lake = writerAfter(kind, restart);
    for (Block block : List.of(NEXT, NEXT, sequence(1, 1, START))) {
      assertRefused(() -> send(lake, block), INCOMPATIBLE, kind, COMMAND);
    }
    assertThat(lakes.logFile(4, "json")).doesNotExist();
    putBack();
    send(lake, NEXT);
    assertThat(lakes.ids()).isEqualTo(range(1, 4));
  }

  @ParameterizedTest
  @CsvSource({"removed, false, 1", "removed, true, 1", "replaced, false, 2", "shorter, true, 3"})
  void goesOnOnceTheLossIsAccepted(String kind, boolean restart, int rows) throws IOException {
    Lake lake = writerAfter(kind, restart);
    assertRefused(() -> send(lake, NEXT), INCOMPATIBLE, kind);
    assertThat(statusProblems()).singleElement().asString().contains(kind, COMMAND);

    assertThat(lakes.guest().accept(STREAM)).isPresent();
    send(lake, NEXT);
    assertThat(lakes.ids()).hasSize(rows).contains(4L);
    assertThat(statusProblems()).isEmpty();
  }

  @Test
  void aRestartDoesNotEndARefusalThatTheRecordHadNotCaughtUpWith() throws IOException {
    Lake lake = writerAfter("shorter", false);
    assertRefused(() -> send(lake, NEXT), INCOMPATIBLE, "shorter");
    lake.close();

    assertRefused(() -> send(lakes.owner(2), NEXT), INCOMPATIBLE, "had reached version 3");
    assertThat(statusProblems()).hasSize(1);
  }

  @Test
  void takesBackAnEntryWrittenJustAsTheTableWasRemoved() throws IOException {
    AtomicBoolean armed = new AtomicBoolean();
    Lake lake =
        lakes.watchedOwner(
            (method, key) -> {
              if (method.equals("putIfAbsent") && armed.getAndSet(false)) {
                damage("removed");
                Files.createDirectory(lakes.directory());
              }
            });
    sendSingly(lake, 1, 3);
    armed.set(true);
    assertRefused(() -> send(lake, NEXT), INCOMPATIBLE, "removed", COMMAND);
    assertThat(lakes.directory().resolve("_delta_log")).isEmptyDirectory();
    assertRefused(() -> send(lakes.owner(2), NEXT), INCOMPATIBLE, "removed", COMMAND);
  }

  @Test
  void doesNotBeginATableAgainOverTheFilesOfALostLog() throws IOException {
    sendSingly(lakes.guest(), 1, 3);
    Files.move(lakes.directory().resolve("_delta_log"), elsewhere.resolve("log"));
    assertRefused(() -> lakes.guest().accept(STREAM), INCOMPATIBLE, "log is gone");
  }

  @Test
  void beginsNoTableInTheEmptyMountPointOfALostLake() throws IOException {
    Lake lake = lakes.owner(1);
    sendSingly(lake, 1, 3);
    Path away = Files.move(root, elsewhere.resolve("lake"));
    Files.createDirectory(root);
    for (String stream : List.of(STREAM, "refunds")) {
      assertRefused(
          () -> Lake.await(lake.submit(Batch.inOrder(stream, NEXT))), UNAVAILABLE, "whole lake");
    }
    assertThat(root.resolve("refunds")).doesNotExist();
    Files.move(root, elsewhere.resolve("mount-point"));
    Files.move(away, root);
    send(lake, NEXT);
    assertThat(lakes.ids()).isEqualTo(range(1, 4));
  }

  @Test
  void writesItsRecordEveryFewSecondsAndNotWithEveryCommit() throws IOException {
    AtomicInteger writes = new AtomicInteger();
    Lake lake =
        lakes.watchedOwner(
            (method, key) -> {
              if (method.equals("put") && key.startsWith(TableRecord.DIRECTORY)) {
                writes.incrementAndGet();
              }
            });
    long start = System.currentTimeMillis();
    sendSingly(lake, 1, 10);
    assertThat((long) writes.get()).isBetween(1L, 1 + (System.currentTimeMillis() - start) / 5000);
  }
}
