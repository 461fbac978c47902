package io.voltlake.system.writer;

import static io.voltlake.system.Feed.deliver;
import static io.voltlake.system.Feed.ids;
import static io.voltlake.system.Feed.rows;
import static io.voltlake.system.Site.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.minio.HeldRequest;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.minio.Request;
import io.voltlake.connector.wire.Acknowledgement;
import io.voltlake.connector.wire.RefusedException.Reason;
import io.voltlake.sink.storage.DiskStore;
import io.voltlake.system.Feed;
import io.voltlake.system.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two or three daemons on one lake. */
class TakeoverIT {
  private static final String SHORT_LEASE = "2s";

  /** Longer than any wait here, so a takeover proves that the lease was handed over. */
  private static final String LONG_LEASE = "10m";

  @TempDir static Path directory;
  private static MinioServer minio;

  @BeforeAll
  static void start() throws IOException {
    minio = MinioServer.start(directory.resolve("minio"));
  }

  @AfterAll
  static void stop() {
    minio.close();
  }

  @ParameterizedTest
  @EnumSource
  void daemonsStartedTogetherMakeOneTableAndHandItOverAtACleanStop(Site.Kind kind)
      throws IOException {
    try (Site site = new Site(kind, minio, directory)) {
      List<DaemonProcess> daemons =
          List.of(site.daemon(LONG_LEASE).launch(), site.daemon(LONG_LEASE).launch());
      daemons.forEach(DaemonProcess::awaitHealthy);
      patiently().until(() -> daemons.stream().anyMatch(DaemonProcess::isWriter));
      DaemonProcess writer = daemons.get(daemons.get(0).isWriter() ? 0 : 1);
      DaemonProcess standby = daemons.get(1 - daemons.indexOf(writer));

      for (long id = 1; id <= 5; id++) {
        assertThat(Feed.refusal(standby, "ORDERS", rows(id, id)).reason())
            .isEqualTo(Reason.NOT_WRITER);
        deliver(writer, "ORDERS", rows(id, id));
      }
      assertThat(new RawLog(site.objects("orders")).epochs()).containsOnly(site.epoch("orders"));

      long epoch = site.epoch("orders");
      writer.process().terminate();
      assertThat(deliver(standby, "ORDERS", rows(3, 8)).repeats()).isEqualTo(3);
      assertThat(site.ids("orders")).isEqualTo(ids(1, 8));
      assertThat(site.epoch("orders")).isGreaterThan(epoch);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWriterStoppedInMidCommitCommitsNothingAndTakesOverAgainWhenItsSuccessorDies(Site.Kind kind)
      throws IOException {
    try (Site site = new Site(kind, minio, directory)) {
      DaemonProcess first = site.daemon(SHORT_LEASE).start().awaitWriter();
      deliver(first, "ORDERS", rows(1, 5));
      DaemonProcess second = site.daemon(SHORT_LEASE).start();
      Stopped stopped =
          kind == Site.Kind.DISK
              ? stopWhileWritingAFile(site, first)
              : stopWhileUploading(site, first);

      // No rows go to the successor yet: taking over must be enough to fence the sleeper.
      second.awaitWriter();
      List<String> entries = new RawLog(site.objects("orders")).entries();
      site.proxy().heal();
      first.process().resume();
      Feed.assertRefused(stopped.answer());
      patiently().until(() -> !first.isWriter());
      assertThat(new RawLog(site.objects("orders")).entries()).isEqualTo(entries);
      assertThat(site.ids("orders")).isEqualTo(ids(1, stopped.first() - 1));

      deliver(second, "ORDERS", rows(stopped.first(), stopped.last()));
      second.kill();
      deliver(first, "ORDERS", rows(stopped.last(), stopped.last() + 1));
      assertThat(site.ids("orders")).isEqualTo(ids(1, stopped.last() + 1));
      assertThat(new RawLog(site.objects("orders")).epochs()).isSorted();
    }
  }

  /**
   * One stream's first entry and another's next entry are both on the way when the writer stops.
   */
  @Test
  void logEntriesThatArriveAfterATakeoverOverwriteNothing() throws IOException {
    try (Site site = new Site(Site.Kind.MINIO, minio, directory)) {
      DaemonProcess first = site.daemon(SHORT_LEASE).start().awaitWriter();
      deliver(first, "ORDERS", rows(1, 5));
      DaemonProcess second = site.daemon(SHORT_LEASE).start();
      HeldRequest append = site.proxy().hold(Request.writesUnder("orders").and(Request::isCommit));
      HeldRequest creation =
          site.proxy().hold(Request.writesUnder("trades").and(Request::isCommit));
      CompletableFuture<Acknowledgement> order = Feed.startSending(first, "ORDERS", rows(6, 9));
      CompletableFuture<Acknowledgement> trade = Feed.startSending(first, "TRADES", rows(1, 9));
      patiently().until(() -> append.hasArrived() && creation.hasArrived());
      first.process().pause();

      deliver(second, "ORDERS", rows(6, 7));
      deliver(second, "TRADES", rows(1, 2));
      site.proxy().heal();
      patiently().until(() -> append.status() == 412 && creation.status() == 412);
      first.process().resume();

      Feed.assertRefused(order);
      Feed.assertRefused(trade);
      assertThat(site.ids("orders")).isEqualTo(ids(1, 7));
      assertThat(site.ids("trades")).isEqualTo(ids(1, 2));
      assertThat(new RawLog(site.objects("trades")).actions("metaData")).hasSize(1);
    }
  }

  /** The rows that a writer had taken, and not committed, when it was stopped. */
  private record Stopped(long first, long last, CompletableFuture<Acknowledgement> answer) {}

  private static Stopped stopWhileUploading(Site site, DaemonProcess writer) {
    HeldRequest upload =
        site.proxy()
            .hold(
                Request.writesUnder("orders").and(request -> request.path().endsWith(".parquet")));
    Stopped stopped = new Stopped(6, 9, Feed.startSending(writer, "ORDERS", rows(6, 9)));
    patiently().until(upload::hasArrived);
    writer.process().pause();
    return stopped;
  }

  /** Nothing can hold a write to a disk, so this tries until the signal comes in time. */
  private static Stopped stopWhileWritingAFile(Site site, DaemonProcess writer) throws IOException {
    Path files =
        Path.of(site.objects("orders").uri(site.table("orders").files().get(0).path()))
            .resolveSibling("");
    for (long first = 6; first < 5_000_000; first += 100_000) {
      long last = first + 99_999;
      CompletableFuture<Acknowledgement> answer =
          Feed.startSending(writer, "ORDERS", rows(first, last));
      patiently()
          .pollInterval(Duration.ofMillis(1))
          .until(() -> answer.isDone() || hasPartialFile(files));
      writer.process().pause();
      if (hasPartialFile(files)) {
        return new Stopped(first, last, answer);
      }
      writer.process().resume();
      answer.join();
    }
    throw new AssertionError("the writer was never caught in mid-commit");
  }

  private static boolean hasPartialFile(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.anyMatch(file -> file.toString().endsWith(DiskStore.PARTIAL_SUFFIX));
    }
  }
}
