package io.voltlake.check.minio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.minio.GetObjectArgs;
import io.minio.ListObjectsArgs;
import io.minio.MinioClient;
import io.minio.PutObjectArgs;
import io.minio.errors.MinioException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FaultProxyTest {
  private static MinioServer minio;
  private static FaultProxy proxy;
  private static MinioClient client;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    minio = MinioServer.start(directory);
    proxy = FaultProxy.start(minio.endpoint());
    client =
        MinioClient.builder()
            .endpoint(proxy.endpoint().toString())
            .region(MinioServer.REGION)
            .credentials(MinioServer.ACCESS_KEY, minio.secretKey())
            .httpClient(
                new OkHttpClient.Builder()
                    .retryOnConnectionFailure(false)
                    .readTimeout(Duration.ofMinutes(1))
                    .build(),
                true)
            .build();
  }

  @AfterAll
  static void stop() throws Exception {
    client.close();
    proxy.close();
    minio.close();
  }

  @AfterEach
  void heal() {
    proxy.heal();
  }

  @Test
  void passesSignedRequestsOnAndCountsThem() throws Exception {
    FaultProxy.Rule writes = proxy.count(Request.writesUnder("a b"));
    long before = proxy.requests();
    put("a b/é");
    try (InputStream object =
        client.getObject(GetObjectArgs.builder().bucket("lake").object("a b/é").build())) {
      assertThat(object).hasBinaryContent(new byte[100_000]);
    }
    assertThat(writes.hits()).isEqualTo(1);
    assertThat(proxy.requests() - before).isEqualTo(2);
  }

  @Test
  void keepsRefusedWritesFromTheServer() {
    for (Fault fault : List.of(Fault.down(), Fault.throttle(), Fault.conflict(), Fault.refuse())) {
      proxy.inject(Request.first(1), fault);
      assertThatThrownBy(() -> put("refused")).isInstanceOf(Exception.class);
    }
    assertThat(exists("refused")).isFalse();
  }

  @Test
  void appliesWritesThatTheClientSawFail() {
    proxy.inject(Request.first(1), Fault.loseReply());
    assertThatThrownBy(() -> put("lost")).hasRootCauseInstanceOf(IOException.class);
    assertThat(exists("lost")).isTrue();

    proxy.inject(Request.first(1), Fault.applyLate(Duration.ofMillis(200)));
    assertThatThrownBy(() -> put("late")).hasRootCauseInstanceOf(IOException.class);
    await().atMost(Duration.ofMinutes(1)).until(() -> exists("late"));
  }

  @Test
  void holdsOneRequestUntilItIsReleased() throws Exception {
    HeldRequest held = proxy.hold(Request::isWrite);
    FutureTask<Boolean> write = new FutureTask<>(() -> put("held"));
    new Thread(write).start();
    await().atMost(Duration.ofMinutes(1)).until(held::hasArrived);
    put("overtaking");
    assertThat(exists("held")).isFalse();

    held.release();
    assertThat(write.get()).isTrue();
    assertThat(held.status()).isEqualTo(200);
  }

  @Test
  void saysHowToGetMinioWhenNothingCanInstallIt(@TempDir Path empty) {
    assertThatThrownBy(() -> MinioRelease.CURRENT.program(empty.toString(), empty))
        .hasMessageContainingAll("on PATH", "micromamba", "minio-server");
  }

  private static boolean put(String key) throws MinioException {
    client.putObject(
        PutObjectArgs.builder()
            .bucket("lake")
            .object(key)
            .data(new byte[100_000], 100_000)
            .build());
    return exists(key);
  }

  private static boolean exists(String key) {
    return minio
        .client()
        .listObjects(ListObjectsArgs.builder().bucket("lake").prefix(key).build())
        .iterator()
        .hasNext();
  }
}
