package io.voltlake.system.files;

import static io.voltlake.system.files.Imports.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.minio.PutObjectArgs;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.HeldRequest;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.minio.Request;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.S3Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imports that are killed, that race each other, and that read from S3. */
class ImportIT {
  @TempDir Path folder;
  private Imports imports;

  @BeforeEach
  void declareTheStream() throws IOException {
    imports = new Imports(folder, folder.resolve("lake").toString());
    Path ddl = Files.writeString(folder.resolve("ddl.sql"), "CREATE STREAM S (ID BIGINT);");
    imports.settings.put("schema.ddl", ddl.toString());
  }

  @Test
  void storesEachRowOnceAfterAKillAndWithTwoImportsAtOnce() throws IOException {
    Path out = Files.createDirectory(folder.resolve("out"));
    for (int id = 1; id <= 300; id++) {
      Files.writeString(out.resolve(name(id)), row(id));
    }
    try (MinioServer minio = MinioServer.start(folder.resolve("minio"));
        FaultProxy proxy = FaultProxy.start(minio.endpoint())) {
      imports.settings.putAll(proxy.settings());
      imports.settings.putAll(Map.of("lake.uri", minio.uri("x"), "batch.max.delay", "1ms"));
      imports.environment.putAll(minio.environment());
      HeldRequest commit =
          proxy.hold(request -> request.isCommit() && request.path().endsWith("02.json"));
      try (Child killed = imports.start(out)) {
        killed.await("its second commit of rows", Imports.LIMIT, commit::hasArrived);
        killed.kill();
      }
      commit.release();

      imports.settings.remove("batch.max.delay");
      try (Child rival = imports.start(out)) {
        assertThat(imports.run(0, out).path("filesLoadedBefore").asInt()).isPositive();
        rival.awaitSuccess(Imports.LIMIT);
      }

      S3Access access =
          S3Access.of(minio.endpoint().toString(), MinioServer.ACCESS_KEY, minio.secretKey());
      assertThat(DeltaTable.open(minio.uri("x/s"), access).longs("id"))
          .isEqualTo(LongStream.rangeClosed(1, 300).boxed().toList());
    }
  }

  @Test
  void watchesABucketWithoutChangingItOrFetchingAFileTwice() throws Exception {
    try (MinioServer minio = MinioServer.start(folder.resolve("minio"));
        FaultProxy proxy = FaultProxy.start(minio.endpoint())) {
      imports.settings.putAll(proxy.settings());
      imports.settings.put("import.poll.interval", "200ms");
      imports.environment.putAll(minio.environment());
      FaultProxy.Rule fetches = proxy.count(request -> request.path().endsWith(".csv"));
      FaultProxy.Rule writes = proxy.count(Request::isWrite);
      put(minio, "in/day 2/" + name(2), row(2));
      put(minio, "in/active-site-20261225090000/1-S.csv", row(9));

      try (Child watch = imports.start("--watch", minio.uri("in"))) {
        eventually().until(() -> ids().size() == 1);
        put(minio, "in/day 1/" + name(1), row(1));
        put(minio, "in/day 2/" + name(3), row(3));
        eventually().until(() -> ids().size() == 3);
        assertThat(watch.terminate()).isZero();
      }
      assertThat(fetches.hits()).isEqualTo(3);

      imports.settings.put("import.folder.quiet", "0s");
      JsonNode summary = imports.run(0, "--include-abandoned", minio.uri("in"));
      assertThat(summary.path("filesLoadedBefore").asInt()).isEqualTo(3);
      assertThat(imports.run(0, minio.uri("in")).path("foldersNotListed").asInt()).isEqualTo(2);
      assertThat(ids()).containsExactly(1L, 2L, 3L, 9L);
      assertThat(fetches.hits()).isEqualTo(4);
      assertThat(writes.hits()).isZero();
    }
  }

  @Test
  void callsAMissingPathWrongUsage() {
    try (Child child = imports.start(folder.resolve("nowhere"))) {
      assertThat(child.awaitExit(Imports.LIMIT)).isEqualTo(2);
      assertThat(child.output()).contains("nowhere: there is no such file or folder");
    }
  }

  private List<Long> ids() {
    return DeltaTable.open(folder.resolve("lake/s")).longs("id");
  }

  private static String name(int number) {
    return "site-1-S-2026122507%02d%02d.csv".formatted(number / 60, number % 60);
  }

  private static String row(long id) {
    return "\"%d\",\"%d\",\"%d\",\"0\",\"0\",\"1\",\"%d\"\n"
        .formatted(id << 14, 1798185316000000L + 1000 * id, id, id);
  }

  private static void put(MinioServer minio, String key, String content) throws Exception {
    byte[] bytes = content.getBytes(UTF_8);
    minio
        .client()
        .putObject(
            PutObjectArgs.builder()
                .bucket(MinioServer.BUCKET)
                .object(key)
                .data(bytes, bytes.length)
                .build());
  }
}
