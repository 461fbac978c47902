package io.voltlake.system.writer;

import static io.voltlake.system.Feed.deliver;
import static io.voltlake.system.Feed.ids;
import static io.voltlake.system.Feed.rows;
import static io.voltlake.system.Site.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.minio.MakeBucketArgs;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.minio.Fault;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.HeldRequest;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.minio.Request;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.S3Access;
import io.voltlake.connector.wire.Acknowledgement;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.system.Feed;
import io.voltlake.system.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A daemon with the shipped writer's policy, on a store that refuses it or answers unclearly. */
class MinioAccessIT {
  @TempDir static Path directory;
  private static MinioServer minio;
  private static MinioUsers users;
  private static String writerSecret;
  private static Site site;
  private static DaemonProcess daemon;

  /** The store is down when the daemon starts, which it must wait out. */
  @BeforeAll
  static void start() throws Exception {
    minio = MinioServer.start(directory.resolve("minio"));
    users = new MinioUsers(minio);
    users.addPolicy("lake-writer", Installation.home().resolve("policies/writer.json"));
    users.addPolicy("lake-reader", Installation.home().resolve("policies/reader.json"));
    writerSecret = users.addUser("daemon", "lake-writer");
    site = new Site(Site.Kind.MINIO, minio, directory);
    site.proxy().inject(Request.any(), Fault.down());
    daemon =
        site.daemon("60s")
            .environment(keys("daemon", writerSecret))
            .set("s3.retry.time", "1s")
            .launch();
    daemon.process().awaitLine("no answer from " + site.proxy().endpoint(), Site.PATIENCE);
    site.proxy().heal();
    daemon.awaitWriter();
  }

  @AfterAll
  static void stop() throws IOException {
    String log = daemon.process().output();
    site.close();
    minio.close();
    assertThat(log).doesNotContain(writerSecret);
  }

  @AfterEach
  void heal() {
    site.proxy().heal();
  }

  @Test
  void readersReadButCannotWriteEvenWithABroaderPolicyToo() throws Exception {
    deliver(daemon, "SHARED", rows(1, 5));
    String table = site.objects("shared").uri("");
    for (String[] policies : new String[][] {{"lake-reader"}, {"lake-reader", "readwrite"}}) {
      String name = "analyst" + policies.length;
      String secret = users.addUser(name, policies);
      assertThat(
              DeltaTable.open(table, S3Access.of(minio.endpoint().toString(), name, secret))
                  .longs("id"))
          .isEqualTo(ids(1, 5));
      try (ObjectStore store = Site.open(table, minio, name, secret)) {
        assertThatThrownBy(() -> store.put(RawLog.key(1, "json"), new byte[1]))
            .hasMessageContaining("AccessDenied");
        assertThatThrownBy(() -> store.putIfAbsent(RawLog.key(99, "json"), new byte[1]))
            .hasMessageContaining("AccessDenied");
        assertThatThrownBy(() -> store.delete(RawLog.key(0, "json")))
            .hasMessageContaining("AccessDenied");
      }
    }
  }

  @Test
  void theWritersPolicyAllowsBigUploadsAndNoOtherBucket() throws Exception {
    minio.client().makeBucket(MakeBucketArgs.builder().bucket("other").build());
    try (ObjectStore lake = Site.open(minio.uri("big"), minio, "daemon", writerSecret);
        ObjectStore other = Site.open("s3://other", minio, "daemon", writerSecret);
        ObjectStore.Upload upload = lake.upload("file")) {
      upload.write(new byte[9 << 20]);
      upload.finish();
      assertThat(lake.read("file", (9 << 20) - 1, 1)).containsExactly(0);
      assertThatThrownBy(() -> other.put("file", new byte[1])).hasMessageContaining("AccessDenied");
    }
  }

  @Test
  void aDaemonWithAReadersKeyExitsWithOneLine() throws Exception {
    String secret = users.addUser("mistaken", "lake-reader");
    Child mistaken = site.daemon("60s").environment(keys("mistaken", secret)).launch().process();
    assertThat(mistaken.awaitExit(Site.PATIENCE)).isEqualTo(2);
    assertThat(mistaken.output().lines().filter(line -> !line.contains(" INFO ")))
        .singleElement()
        .asString()
        .contains("AccessDenied", "AWS_ACCESS_KEY_ID")
        .doesNotContain(secret, "probe");
  }

  @Test
  void acknowledgesNothingWhileOnlyTheLogIsUnwritable() {
    deliver(daemon, "LOCKED", rows(1, 5));
    site.proxy().inject(Request.writesUnder("locked/_delta_log"), Fault.refuse());
    assertThat(Feed.refusal(daemon, "LOCKED", rows(6, 8)))
        .hasMessageContainingAll("locked/_delta_log", "AccessDenied", "policy");
    assertThat(site.ids("locked")).isEqualTo(ids(1, 5));
    assertThat(daemon.process().output()).contains("locked/_delta_log");

    site.proxy().heal();
    assertThat(deliver(daemon, "LOCKED", rows(6, 8)).stored()).isEqualTo(3);
    assertThat(site.ids("locked")).isEqualTo(ids(1, 8));
  }

  @Test
  void keepsOneCopyAndItsFileWhenEveryReplyToACommitIsLost() throws IOException {
    deliver(daemon, "DOUBTED", rows(1, 5));
    FaultProxy.Rule deletes =
        site.proxy()
            .count(
                Request.writesUnder("doubted").and(request -> request.method().equals("DELETE")));
    FaultProxy.Rule lost = site.proxy().inject(Request::isCommit, Fault.loseReply());
    Feed.refusal(daemon, "DOUBTED", rows(6, 8));
    assertThat(site.ids("doubted")).isEqualTo(ids(1, 8));

    lost.close();
    assertThat(deliver(daemon, "DOUBTED", rows(6, 9)).repeats()).isEqualTo(3);
    assertThat(site.ids("doubted")).isEqualTo(ids(1, 9));
    assertThat(deletes.hits()).isZero();
  }

  /** The late entry lands between the daemon's giving up and its next attempt at that version. */
  @Test
  void keepsOneCopyWhenACommitThatItGaveUpOnLandsAfterAll() throws IOException {
    deliver(daemon, "LATE", rows(1, 5));
    HeldRequest late = site.proxy().hold(Request::isCommit);
    FaultProxy.Rule down = site.proxy().inject(Request::isCommit, Fault.down());
    CompletableFuture<Acknowledgement> abandoned = Feed.startSending(daemon, "LATE", rows(6, 8));
    patiently().until(late::hasArrived);
    late.hangUp();
    Feed.assertRefused(abandoned);
    down.close();

    HeldRequest next = site.proxy().hold(Request::isCommit);
    CompletableFuture<Acknowledgement> again = Feed.startSending(daemon, "LATE", rows(6, 9));
    patiently().until(next::hasArrived);
    late.release();
    patiently().until(() -> late.status() == 200);
    next.release();

    assertThat(again.join().repeats()).isEqualTo(3);
    assertThat(site.ids("late")).isEqualTo(ids(1, 9));
  }

  private static Map<String, String> keys(String user, String secret) {
    return Map.of("AWS_ACCESS_KEY_ID", user, "AWS_SECRET_ACCESS_KEY", secret);
  }
}
