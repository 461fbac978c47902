package io.voltlake.system.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.voltlake.check.audit.Audit;
import io.voltlake.check.check.Validity;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.LiveFile;
import io.voltlake.check.table.TableLocation;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.SinkAddress;
import io.voltlake.connector.wire.SinkConnection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Audits a table over and over while the daemon appends, compacts, vacuums and trims its log. */
class HousekeepingIT {
  private static final Schema SCHEMA =
      Schema.ofStream(List.of(new Column("id", ColumnType.BIGINT)));

  @Test
  void housekeepingRaisesNoAlarm(@TempDir Path directory) throws Exception {
    Path table = directory.resolve("lake/orders");
    AtomicBoolean running = new AtomicBoolean(true);
    try (DaemonProcess daemon =
        new DaemonProcess(directory.resolve("log"), table.getParent().toString())
            .set(Map.of("compaction.min.files", "4", "checkpoint.interval", "10"))
            .set(Map.of("partition.by", "none")) // Or midnight would leave a file unmerged.
            .set(Map.of("vacuum.interval", "1s", "retention.files", "3s", "retention.log", "3s"))
            .start()
            .awaitWriter()) {
      CompletableFuture<Long> feed = CompletableFuture.supplyAsync(() -> feed(daemon, running));
      TableLocation location = TableLocation.of(table);
      await().atMost(Duration.ofMinutes(2)).until(() -> location.find().isPresent());
      Path firstFile = firstDataFile(table);
      Path firstEntry = table.resolve("_delta_log/%020d.json".formatted(0));

      await()
          .atMost(Duration.ofMinutes(3))
          .until(
              () -> {
                boolean tidied = !Files.exists(firstFile) && !Files.exists(firstEntry);
                assertThat(Audit.of(location)).matches(report -> report.faults().isEmpty());
                return tidied;
              });
      running.set(false);
      long rows = feed.join();

      await()
          .atMost(Duration.ofMinutes(2))
          .until(
              () -> Audit.of(location),
              report -> report.validity() == Validity.VALID && report.figure("rows") == rows);
    } finally {
      running.set(false);
    }
  }

  private static Path firstDataFile(Path table) {
    return await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () ->
                DeltaTable.open(table).files().stream()
                    .min(Comparator.comparingLong(LiveFile::size))
                    .map(file -> table.resolve(file.path())),
            Optional::isPresent)
        .orElseThrow();
  }

  /** One row a commit. Returns how many. */
  private static long feed(DaemonProcess daemon, AtomicBoolean running) {
    long sequence = 0;
    try (SinkConnection sink =
        new SinkConnection(SinkAddress.parse(daemon.address()), Duration.ofMinutes(1))) {
      sink.connect(Credentials.open("voltdb"));
      while (running.get()) {
        sequence++;
        BlockBuilder block = new BlockBuilder(SCHEMA);
        long[] row = {sequence, System.currentTimeMillis() * 1000, sequence, 0, 0, 1, sequence};
        for (int column = 0; column < row.length; column++) {
          block.column(column).addLong(row[column]);
        }
        block.endRow();
        sink.send("ORDERS", block.build());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return sequence;
  }
}
