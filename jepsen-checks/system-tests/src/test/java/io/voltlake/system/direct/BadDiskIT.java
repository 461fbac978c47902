package io.voltlake.system.direct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.cluster.Ports;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.wire.RefusedException;
import io.voltlake.system.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A real full or read-only disk: small file systems in a mount namespace that only the daemon is
 * in. One holds the lake, and one inside it the table {@code apart}.
 */
class BadDiskIT {
  private static final String MOUNT_AND_RUN =
      "for d in \"$0\" \"$0/apart\"; do mkdir -p \"$d\"; mount -t tmpfs -o size=8m disk \"$d\"; done; exec \"$@\"";

  @TempDir static Path directory;
  private static Path lake;
  private static String address;
  private static Child daemon;

  @BeforeAll
  static void start() {
    lake = directory.resolve("lake");
    address = "127.0.0.1:" + Ports.free();
    ProcessBuilder run =
        Installation.command(
            "voltlake",
            List.of(
                "run",
                "--set",
                "lake.uri=" + lake,
                "--set",
                "listen=" + address,
                "--set",
                "admin.listen=127.0.0.1:" + Ports.free()));
    run.command()
        .addAll(
            0,
            List.of(
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-ec",
                MOUNT_AND_RUN,
                lake.toString()));
    daemon = Child.start("the daemon", directory.resolve("daemon.log"), run);
    daemon.awaitLine("Listening for connectors", Site.PATIENCE);
  }

  @AfterAll
  static void stop() {
    daemon.close();
  }

  /** How to break the disk at {@code $0} and mend it, and the system's words for the fault. */
  enum Trouble {
    FULL("! cat /dev/zero > \"$0/filler\"", "rm \"$0/filler\"", "No space left on device"),
    READ_ONLY(
        "mount -o remount,bind,ro \"$0\"",
        "mount -o remount,bind,rw \"$0\"",
        "Read-only file system");

    private final String cause;
    private final String cure;
    private final String words;

    Trouble(String cause, String cure, String words) {
      this.cause = cause;
      this.cure = cure;
      this.words = words;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "FULL, apart, apart, 0",
    "READ_ONLY, apart, apart, 1",
    "FULL, ., full, 0",
    "READ_ONLY, ., locked, 0"
  })
  void nothingIsAcknowledgedUntilTheDiskIsMendedAndNothingIsLost(
      Trouble trouble, String disk, String stream, int partition) throws IOException {
    Block before = Rows.of(partition, 1, 10, ColumnType.VARBINARY, 8);
    Block during = Rows.of(partition, 11, 20, ColumnType.VARBINARY, 16 << 10);
    Rows.deliver(address, stream, before);
    besideTheDaemon(trouble.cause, lake.resolve(disk));

    try {
      assertThatThrownBy(() -> Rows.send(address, stream, during))
          .isInstanceOf(RefusedException.class)
          .hasMessageContainingAll(trouble.words, lake.toString());
      daemon.awaitLine(trouble.words, Site.PATIENCE);
      if (disk.equals(stream)) {
        assertThat(Rows.send(address, "beside", before).stored()).isEqualTo(10);
      }
    } finally {
      besideTheDaemon(trouble.cure, lake.resolve(disk));
    }
    Rows.deliver(address, stream, during);

    assertThat(DeltaTable.rowsOf(Path.of("/proc/" + daemon.pid() + "/root" + lake, stream)))
        .filteredOn("volt_partition_id", (long) partition)
        .extracting("id")
        .containsExactlyInAnyOrderElementsOf(Rows.range(1, 20));
  }

  /** Retries, because a disk cannot be made read-only while the daemon has a file open to write. */
  private static void besideTheDaemon(String script, Path disk) {
    List<String> command =
        List.of(
            "nsenter",
            "--target",
            "" + daemon.pid(),
            "--user",
            "--mount",
            "--preserve-credentials",
            "sh",
            "-c",
            script,
            disk.toString());
    Site.patiently()
        .untilAsserted(
            () -> {
              Child child = Child.start("nsenter", directory.resolve("nsenter.log"), command);
              assertThat(child.awaitExit(Site.PATIENCE)).as(child::output).isZero();
            });
  }
}
