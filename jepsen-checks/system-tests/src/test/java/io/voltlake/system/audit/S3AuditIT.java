package io.voltlake.system.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.minio.PutObjectArgs;
import io.minio.RemoveObjectArgs;
import io.voltlake.check.audit.Audit;
import io.voltlake.check.audit.AuditReport;
import io.voltlake.check.audit.Fault;
import io.voltlake.check.check.Validity;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.S3Access;
import io.voltlake.check.table.StorageUnavailableException;
import io.voltlake.check.table.TableLocation;
import io.voltlake.system.Feed;
import io.voltlake.system.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3AuditIT {
  private static final String PREFIX = "a lake/orders/";

  @Test
  void tellsAMissingObjectFromAStoreThatDoesNotAnswer(@TempDir Path directory) throws Exception {
    Path table = directory.resolve("lake/orders");
    try (DaemonProcess daemon = Site.daemonIn(directory, "daemon").start().awaitWriter()) {
      Feed.send(daemon, "ORDERS", Feed.rows(1, 70_000));
      Feed.send(daemon, "ORDERS", Feed.rows(70_001, 70_002));
    }
    String last =
        DeltaTable.open(table).files().stream()
            .min(Comparator.comparingLong(file -> file.size()))
            .orElseThrow()
            .path();
    try (MinioServer minio = MinioServer.start(directory.resolve("minio"));
        FaultProxy proxy = FaultProxy.start(minio.endpoint())) {
      upload(table, minio);
      S3Access access =
          S3Access.from(minio.environment()).overriddenBy(proxy.endpoint().toString(), null);
      TableLocation location = TableLocation.of(minio.uri(PREFIX), access);

      AuditReport sound = Audit.of(location);
      assertThat(sound.validity()).as("%s", sound).isEqualTo(Validity.VALID);
      assertThat(sound.figure("rows")).isEqualTo(70_002);
      assertThat(TableLocation.of("s3a://lake/a lake/orders", access).latest().version())
          .isEqualTo(2);
      assertThat(TableLocation.of(minio.uri("absent"), access).find()).isEmpty();

      for (String refused : List.of(".parquet", "01.json")) {
        proxy.inject(
            request -> request.path().endsWith(refused), io.voltlake.check.minio.Fault.refuse());
        assertThatThrownBy(() -> Audit.of(location))
            .isInstanceOf(StorageUnavailableException.class);
        proxy.heal();
      }

      String key = PREFIX + last;
      minio.client().removeObject(RemoveObjectArgs.builder().bucket("lake").object(key).build());
      assertThat(Audit.of(location).faults()).containsExactly(Fault.GAP, Fault.MISSING_FILE);
    }
  }

  private static void upload(Path table, MinioServer minio) throws Exception {
    try (Stream<Path> files = Files.walk(table)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        byte[] bytes = Files.readAllBytes(file);
        String key = PREFIX + table.relativize(file);
        minio
            .client()
            .putObject(
                PutObjectArgs.builder()
                    .bucket("lake")
                    .object(key)
                    .data(bytes, bytes.length)
                    .build());
      }
    }
  }
}
