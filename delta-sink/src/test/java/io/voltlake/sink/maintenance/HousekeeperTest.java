package io.voltlake.sink.maintenance;

import static io.voltlake.sink.lake.TestLake.send;
import static io.voltlake.sink.lake.TestLake.sendSingly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.OnDisk;
import io.voltlake.sink.lake.WatchedStore;
import io.voltlake.sink.storage.DiskStore;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** No table's housekeeping holds up ingest, or another table's. */
class HousekeeperTest extends OnDisk {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @Test
  void mergesOtherPartitionsAndIngestsBesideAFileThatCannotBeRead() throws IOException {
    Lake guest = lakes.guest();
    sendSingly(guest, 1, 3);
    Files.write(
        lakes
            .directory()
            .resolve(guest.table("orders").snapshot().files().keySet().iterator().next()),
        new byte[9]);
    for (long row = 4; row <= 6; row++) {
      send(guest, Rows.sequence(row, row, Rows.START + 86_400 * Rows.SECOND));
    }

    Lake daemon = lakes.set("compaction.enabled", "true").set("compaction.min.files", "3").owner(1);

    await().atMost(PATIENCE).until(() -> lakes.table().files().size() == 4);
    assertThat(send(daemon, Rows.sequence(7, 7, Rows.START + 86_400 * Rows.SECOND)).stored())
        .isOne();
  }

  @Test
  void fetchesTheSmallFilesOfManyTablesAtOnce() throws IOException {
    Lake guest = lakes.guest();
    for (int table = 0; table < 6; table++) {
      for (int row = 1; row <= 2; row++) {
        Lake.await(guest.submit(Batch.inOrder("t" + table, Rows.sequence(row, row, Rows.START))));
      }
    }
    AtomicInteger waiting = new AtomicInteger();
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    lakes.set("compaction.enabled", "true").set("compaction.min.files", "2");
    Lake daemon =
        lakes.owner(
            1,
            WatchedStore.of(
                new DiskStore(root),
                (method, key) -> {
                  if (method.equals("read") && key.contains("/volt-")) {
                    waiting.incrementAndGet();
                    release.join();
                  }
                }));

    try {
      await().atMost(PATIENCE).until(() -> waiting.get() == 6);
    } finally {
      release.complete(true);
    }
    await().atMost(PATIENCE).until(() -> daemon.table("t5").snapshot().files().size() == 1);
  }

  @Test
  void cleansEightLogsAtOnce() {
    AtomicInteger waiting = new AtomicInteger();
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    lakes
        .set("checkpoint.interval", "1")
        .set("vacuum.interval", "100ms")
        .set("retention.log", "1s");
    Lake lake =
        lakes.owner(
            1,
            WatchedStore.of(
                new DiskStore(root),
                (method, key) -> {
                  if (method.equals("delete") && key.startsWith("_delta_log")) {
                    waiting.incrementAndGet();
                    release.join();
                  }
                }));
    AtomicInteger row = new AtomicInteger();

    try {
      await()
          .atMost(PATIENCE)
          .until(
              () -> {
                int next = row.incrementAndGet();
                for (int table = 0; table < 8; table++) {
                  Lake.await(
                      lake.submit(
                          Batch.inOrder("t" + table, Rows.sequence(next, next, Rows.START))));
                }
                return waiting.get() == 8;
              });
    } finally {
      release.complete(true);
    }
  }
}
