package io.voltlake.sink.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.voltlake.check.minio.Fault;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.HeldRequest;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.minio.Request;
import io.voltlake.sink.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The contract on a real MinIO, and what the store does when the way there is faulty. */
class S3StoreTest extends ObjectStoreContract {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private static MinioServer minio;
  private static FaultProxy proxy;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    minio = MinioServer.start(directory);
    proxy = FaultProxy.start(minio.endpoint());
  }

  @AfterAll
  static void stop() throws IOException {
    proxy.close();
    minio.close();
  }

  @AfterEach
  void heal() {
    proxy.heal();
  }

  @Override
  ObjectStore openEmpty() {
    return openWith(Map.of("s3.timeout", "60s", "s3.retry.time", "60s"));
  }

  @Test
  void spendsOneRequestOnEachSmallOperation() throws IOException {
    long before = proxy.requests();
    store.putIfAbsent("entry", random(S3Upload.PART_BYTES + 1));
    store.put("lease", bytes("x"));
    upload("data", random(S3Upload.PART_BYTES));
    store.read("lease");
    store.read("none");
    store.read("data", 5, 5);
    store.delete("lease");
    names("", "");
    assertThat(proxy.requests() - before).isEqualTo(8);
  }

  @Test
  void hasFiftyRequestsUnderWayAtOnce() throws Exception {
    List<HeldRequest> held = Stream.generate(() -> proxy.hold(Request.any())).limit(50).toList();
    Future<List<Boolean>> writes =
        inBackground(() -> inParallel(50, n -> store.putIfAbsent("k" + n, bytes("x"))));
    await().atMost(PATIENCE).until(() -> held.stream().allMatch(HeldRequest::hasArrived));
    proxy.heal();
    assertThat(writes.get()).containsOnly(true);
  }

  @Test
  void listsPageByPage() throws Exception {
    inParallel(1050, n -> store.putIfAbsent("log/%05d %%".formatted(n), new byte[0]));
    FaultProxy.Rule pages = proxy.count(Request.any());
    assertThat(names("log", "00010")).doesNotHaveDuplicates().hasSize(1040);
    assertThat(pages.hits()).isEqualTo(2);
  }

  @Test
  void resendsAnEntryUntilTheAnswerIsClear() throws IOException {
    List<Fault> faults =
        List.of(
            Fault.down(),
            Fault.throttle(),
            Fault.conflict(),
            Fault.error(500, "InternalError"),
            Fault.loseReply(),
            Fault.applyLate(Duration.ofMillis(50)));
    assertEntriesAreResent(proxy, faults);
  }

  @Test
  void aWriteThatArrivesAfterItsTimeOutChangesNothing() throws IOException {
    try (ObjectStore impatient = openWith(Map.of("s3.timeout", "500ms", "s3.retry.time", "60s"))) {
      HeldRequest first = proxy.hold(Request::isWrite);
      assertThat(impatient.putIfAbsent("entry", bytes("ours"))).isTrue();
      first.release();
      await().atMost(PATIENCE).until(() -> first.status() == 412);
    }
  }

  @Test
  void finishesABigUploadThoughEveryFirstReplyIsLost() throws IOException {
    byte[] content = random(S3Upload.PART_BYTES + 5);
    store.put("data", bytes("older"));
    FaultProxy.Rule lost = proxy.inject(Request.oneIn(2), Fault.loseReply());
    upload("data", content);
    assertThat(lost.hits()).isGreaterThanOrEqualTo(4);
    assertThat(Arrays.mismatch(store.read("data").orElseThrow(), content)).isEqualTo(-1);
  }

  @Test
  void doesNotTakeAnOlderObjectForAnUploadThatWasDropped() throws IOException {
    store.put("data", bytes("older"));
    for (Fault fault : List.of(Fault.error(404, "NoSuchUpload"), Fault.error(200, ""))) {
      proxy.heal();
      proxy.inject(r -> r.method().equals("POST") && r.query().contains("uploadId"), fault);
      assertThatThrownBy(() -> upload("data", random(S3Upload.PART_BYTES + 1)))
          .hasMessageContaining("dropped the upload");
    }
  }

  @Test
  void cannotFinishAnUploadThatLostAPart() throws IOException {
    try (ObjectStore.Upload upload = store.upload("data")) {
      FaultProxy.Rule refusal = proxy.inject(r -> r.query().contains("partNumber"), Fault.refuse());
      assertThatThrownBy(() -> upload.write(random(S3Upload.PART_BYTES + 1)))
          .isInstanceOf(StoreRefusal.class);
      refusal.close();
      assertThatThrownBy(upload::finish).hasMessageContaining("has ended");
    }
  }

  @Test
  void givesUpInBoundedTimeAndNamesTheCause() {
    try (ObjectStore brief = openWith(Map.of("s3.retry.time", "300ms"))) {
      FaultProxy.Rule throttle = proxy.inject(Request.any(), Fault.throttle());
      assertThatThrownBy(() -> brief.put("key", bytes("x")))
          .isExactlyInstanceOf(IOException.class)
          .hasMessageContainingAll(brief.uri("key"), "SlowDown", proxy.endpoint().toString());
      assertThat(throttle.hits()).isBetween(1L, 8L);
    }
  }

  @Test
  void neverTakesAFailedReadForAMissingObject() {
    proxy.inject(Request.any(), Fault.error(404, ""));
    assertThatThrownBy(() -> store.read("key")).hasMessageContaining("s3.endpoint");
  }

  @Test
  void neverTakesAWebServersOkForAStoredObject() {
    proxy.inject(Request.any(), Fault.error(200, ""));
    assertThatThrownBy(() -> store.putIfAbsent("key", bytes("x"))).isInstanceOf(StoreRefusal.class);
    assertThatThrownBy(() -> store.read("key")).isInstanceOf(StoreRefusal.class);
    assertThatThrownBy(() -> names("", "")).isInstanceOf(StoreRefusal.class);
  }

  @Test
  void closingEndsARequestThatWaits() {
    HeldRequest held = proxy.hold(Request.any());
    Future<Boolean> write = inBackground(() -> store.putIfAbsent("key", bytes("x")));
    await().atMost(PATIENCE).until(held::hasArrived);
    store.close();
    assertThatThrownBy(() -> write.get(30, TimeUnit.SECONDS)).hasCauseInstanceOf(IOException.class);
  }

  @Test
  void theServerRefusesBytesThatChangedOnTheWay() throws IOException {
    FaultProxy.Rule damage = proxy.inject(Request.first(2), Fault.damage());
    assertThat(store.putIfAbsent("key", bytes("written"))).isTrue();
    assertThat(damage.hits()).isEqualTo(2);
    assertThat(store.read("key")).contains(bytes("written"));
  }

  @Test
  void deletesAThousandKeysInOneRequest() throws IOException {
    store.put("k1001", bytes("x"));
    FaultProxy.Rule requests = proxy.count(Request.any());
    store.deleteAll(IntStream.range(0, 1002).mapToObj(n -> "k" + n).toList());
    assertThat(requests.hits()).isEqualTo(2);
    assertThat(store.read("k1001")).isEmpty();
  }

  @Test
  void keepsTheRequestsHeadersOutOfAFailure() {
    proxy.inject(Request.any(), Fault.refuse());
    assertThatThrownBy(() -> store.put("key", bytes("x")))
        .hasMessageContaining("AccessDenied")
        .hasMessageNotContainingAny("Credential=", "Authorization")
        .hasNoCause();
  }

  private static ObjectStore openWith(Map<String, String> more) {
    Map<String, String> values = new HashMap<>(proxy.settings());
    values.putAll(more);
    return Stores.open(
        minio.uri(UUID.randomUUID().toString()), new Settings(values), minio.environment());
  }

  private void upload(String key, byte[] content) throws IOException {
    try (ObjectStore.Upload upload = store.upload(key)) {
      upload.write(content);
      upload.finish();
    }
  }

  private static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }
}
