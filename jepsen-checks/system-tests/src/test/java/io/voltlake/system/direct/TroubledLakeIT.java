package io.voltlake.system.direct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.system.Feed;
import io.voltlake.system.Finished;
import io.voltlake.system.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One daemon in its default heap, whose lease, tables and input all give trouble. */
class TroubledLakeIT {
  @TempDir static Path directory;
  private static Site site;
  private static DaemonProcess daemon;
  private static String refusalWithNoLease;
  private static String logWithNoLease;

  @BeforeAll
  static void startWithALeaseThatCannotBeWritten() throws IOException {
    site = new Site(directory);
    Path inTheWay =
        Files.createFile(
            Files.createDirectories(site.lake().resolve("_voltlake")).resolve("lease"));
    daemon = Site.daemonIn(directory, "daemon").set("writer.lease", "500ms").launch();
    daemon.process().awaitLine("Cannot reach the lease", Site.PATIENCE);
    await().during(Duration.ofSeconds(1)).until(() -> !daemon.isWriter());
    refusalWithNoLease =
        String.valueOf(Feed.refusal(daemon, "early", Feed.rows(1, 1)).getMessage());
    logWithNoLease = daemon.process().output();
    Files.delete(inTheWay);
    daemon.awaitWriter();
  }

  @AfterAll
  static void stop() {
    daemon.close();
    site.close();
  }

  @Test
  void aStoreFailureIsNamedOnceAndNotBlamedOnAnotherDaemon() {
    assertThat(refusalWithNoLease).contains("Not a directory");
    assertThat(logWithNoLease)
        .containsOnlyOnce("Cannot reach the lease")
        .doesNotContain("another daemon");
  }

  @Test
  void aTableRemovedUnderLoadStopsItsStreamUntilTheCommandInTheMessageHasRun() throws IOException {
    AtomicLong sent = new AtomicLong();
    CompletableFuture<IOException> refused =
        CompletableFuture.supplyAsync(
            () -> {
              try {
                while (true) {
                  Feed.send(daemon, "busy", Feed.rows(sent.get() + 1, sent.get() + 1));
                  sent.incrementAndGet();
                }
              } catch (IOException refusal) {
                return refusal;
              }
            });
    Site.patiently().until(() -> sent.get() > 5);
    Files.move(site.lake().resolve("busy"), directory.resolve("removed"));
    assertThat(refused).succeedsWithin(Site.PATIENCE);

    daemon.kill();
    daemon.launch().awaitWriter();
    Block next = Feed.rows(sent.get() + 1, sent.get() + 1);
    assertThat(Feed.refusal(daemon, "busy", next))
        .hasMessageContaining("was removed")
        .hasMessageEndingWith("voltlake accept busy");
    assertThat(site.lake().resolve("busy")).doesNotExist();

    assertThat(Finished.voltlake("accept", "busy", "--set", "lake.uri=" + site.lake()).success())
        .contains("begins again");
    Feed.send(daemon, "busy", next);
    assertThat(site.ids("busy")).containsExactly(sent.get() + 1);
  }

  @Test
  void manyOfTheWidestStreamsAtOnceFitInTheHeap() {
    List<Column> columns =
        IntStream.range(0, 1023).mapToObj(i -> new Column("c" + i, ColumnType.VARCHAR)).toList();
    Block wide =
        Feed.rows(
            1,
            20,
            columns,
            (row, id) ->
                IntStream.range(0, 1023).forEach(i -> row.column(7 + i).addString("v" + id % 5)));
    ExecutorService senders = Executors.newCachedThreadPool();
    List<CompletableFuture<Long>> stored =
        IntStream.range(0, 40)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> Feed.deliver(daemon, "wide" + i, wide).stored(), senders))
            .toList();
    senders.shutdown();
    Site.patiently()
        .until(() -> !daemon.isAlive() || stored.stream().allMatch(CompletableFuture::isDone));
    assertThat(daemon.process().output()).doesNotContain("OutOfMemoryError");
    assertThat(stored).allSatisfy(rows -> assertThat(rows).isCompleted());
    assertThat(site.count("wide39")).isEqualTo(20);
  }
}
