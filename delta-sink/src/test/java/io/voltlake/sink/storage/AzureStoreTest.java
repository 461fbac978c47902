package io.voltlake.sink.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.blob.models.BlobStorageException;
import io.voltlake.check.minio.Fault;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.Request;
import io.voltlake.check.stores.AzuriteServer;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The contract on Azurite, its credentials, and a faulty way there. */
class AzureStoreTest extends ObjectStoreContract {
  private static final String CONNECTION = "azure.connection.string";

  private static AzuriteServer azurite;
  private static FaultProxy proxy;

  private final String prefix = UUID.randomUUID().toString();

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    azurite = AzuriteServer.start(directory);
    proxy = FaultProxy.start(azurite.endpoint());
  }

  @AfterAll
  static void stop() throws IOException {
    proxy.close();
    azurite.close();
  }

  @AfterEach
  void heal() {
    proxy.heal();
  }

  @Override
  ObjectStore openEmpty() throws IOException {
    return Stores.open(azurite.uri(prefix), settings(Map.of()));
  }

  @Test
  void spendsOneRequestOnEachSmallOperation() throws IOException {
    FaultProxy.Rule requests = proxy.count(Request.any());
    store.putIfAbsent("entry", bytes("x"));
    store.read("entry");
    store.read("none");
    store.read("entry", 0, 1);
    store.delete("entry");
    names("", "");
    assertThat(requests.hits()).isEqualTo(6);
  }

  @Test
  void listsPageByPageAndResumesAfterAFailure() throws IOException {
    for (String key : List.of("a", "b", "c", "d", "e")) {
      store.put(key, bytes("x"));
    }
    BucketPath root = BucketPath.inAzure(store.uri(""));
    store.close();
    store = new BucketStore(new AzureContainer(root, settings(Map.of()), Map.of(), 2), root);
    FaultProxy.Rule requests = proxy.count(Request.any());
    proxy.inject(Request.oneIn(2), Fault.throttle());
    assertThat(names("", "a")).containsExactly("b", "c", "d", "e");
    assertThat(requests.hits()).isEqualTo(6);
  }

  @Test
  void resendsAnEntryUntilTheAnswerIsClear() throws IOException {
    List<Fault> faults =
        List.of(
            Fault.down(),
            Fault.throttle(),
            Fault.loseReply(),
            Fault.applyLate(Duration.ofMillis(50)));
    assertEntriesAreResent(proxy, faults);
  }

  @Test
  void neverStoresBytesThatChangedOnTheWay() throws IOException {
    FaultProxy.Rule damage = proxy.inject(Request.first(1), Fault.damage());
    assertThat(store.putIfAbsent("key", bytes("written"))).isTrue();
    assertThat(damage.hits()).isEqualTo(1);
    assertThat(store.read("key")).contains(bytes("written"));
  }

  @Test
  void finishesABigUploadThoughEveryFirstReplyIsLost() throws IOException {
    byte[] content = random(MultipartUpload.PART_BYTES + 5);
    FaultProxy.Rule lost = proxy.inject(Request.oneIn(2), Fault.loseReply());
    try (ObjectStore.Upload upload = store.upload("data")) {
      upload.write(content);
      upload.finish();
    }
    assertThat(lost.hits()).isGreaterThanOrEqualTo(3);
    assertThat(Arrays.mismatch(store.read("data").orElseThrow(), content)).isEqualTo(-1);
  }

  @Test
  void neverTakesAWebServersAnswerForAzures() {
    for (int status : new int[] {200, 404}) {
      proxy.heal();
      proxy.inject(Request.any(), Fault.error(status, ""));
      assertThatThrownBy(() -> store.putIfAbsent("key", bytes("x")))
          .isInstanceOf(StoreRefusal.class);
      assertThatThrownBy(() -> store.read("key")).hasMessageContaining("not what Azure would");
      assertThatThrownBy(() -> names("", "")).isInstanceOf(StoreRefusal.class);
    }
  }

  @Test
  void doesNotTakeTheBlobOfADirectoryForAnObject() throws IOException {
    store.put("orders/file", bytes("x"));
    azurite.markDirectory(prefix + "/orders");
    List<ObjectStore.Entry> entries = new ArrayList<>();
    store.list("", "", entries::add);
    assertThat(entries).containsExactly(new ObjectStore.Entry("orders", true, 0, 0));
    assertThat(store.read("orders")).isEmpty();
  }

  @Test
  void takesASasTokenAloneOrInAConnectionStringAndAzuresOwnVariable() throws IOException {
    String address = AzuriteServer.addressOf(azurite.endpoint());
    String token = azurite.sasToken("rwdlac");
    openForWriting(Map.of(CONNECTION, address, "azure.sas.token", "?" + token)).close();
    openForWriting(Map.of(CONNECTION, address + ";SharedAccessSignature=" + token + ";")).close();
    store.put("key", bytes("x"));
    Map<String, String> variables =
        Map.of("AZURE_STORAGE_CONNECTION_STRING", azurite.connectionString(azurite.endpoint()));
    try (ObjectStore other = Stores.open(azurite.uri(prefix), new Settings(Map.of()), variables)) {
      assertThat(other.read("key")).contains(bytes("x"));
    }
  }

  @Test
  void keepsASasTokenFromTheSdkWhoseLogsKafkaConnectWouldShow() {
    Settings settings = settings(Map.of("azure.sas.token", azurite.sasToken("rl")));
    OkHttpClient http = new OkHttpClient();
    AzureAccount account =
        AzureAccount.of(BucketPath.inAzure(azurite.uri(prefix)), settings, Map.of(), http);
    BlobClient blob =
        account
            .client()
            .httpClient(new AzureTransport(http, account))
            .serviceVersion(BlobServiceVersion.V2023_11_03)
            .buildClient()
            .getBlobContainerClient("lake")
            .getBlobClient("absent");

    assertThatThrownBy(blob::downloadContent)
        .isInstanceOfSatisfying(
            BlobStorageException.class,
            absent -> {
              assertThat(absent.getStatusCode()).isEqualTo(404);
              assertThat(absent.getResponse().getRequest().getUrl()).hasNoParameter("sig");
            });
  }

  @Test
  void namesWhatIsWrongInOneLineWithoutTheSecret() {
    String right = azurite.connectionString(azurite.endpoint());
    String readOnly = azurite.sasToken("rl");
    assertRefused(
        Map.of(CONNECTION, right.replace(azurite.key(), "hunter22")), "Check that " + CONNECTION);
    assertRefused(Map.of(CONNECTION, right.replace(azurite.key(), "hunter2!")), "in Base64");
    assertRefused(Map.of("azure.sas.token", readOnly), "Check that azure.sas.token");
    assertRefused(Map.of("azure.sas.token", "hunter2 \"{"), "azure.sas.token");
    assertRefused(
        Map.of("lake.uri", azurite.uri("x").replace("//lake@", "//other@")), "no container other");
    assertRefused(Map.of(CONNECTION, "AccountName=another;AccountKey=hunter22"), "is for another");
    // The key is malformed, so nothing is sent even if the account were not checked.
    assertRefused(
        Map.of(CONNECTION, "BlobEndpoint=https://another.blob.core.invalid;AccountKey=hunter2!"),
        "is for another");
    assertRefused(Map.of(CONNECTION, "BlobEndpoint=hunter2"), "must be an http or https URL");
  }

  @Test
  void tellsAStoreThatIsDownFromOneThatIsWrong() {
    URI down = proxy.endpoint();
    proxy.inject(Request.any(), Fault.down());
    assertThatThrownBy(() -> openForWriting(Map.of("s3.retry.time", "0s")))
        .isExactlyInstanceOf(IOException.class)
        .hasMessageContaining("no answer from " + down);
  }

  private void assertRefused(Map<String, String> changes, String cause) {
    assertThatThrownBy(() -> openForWriting(changes))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContainingAny("\n", "hunter2", "sig=", azurite.key());
  }

  private ObjectStore openForWriting(Map<String, String> changes) throws IOException {
    return Stores.openForWriting(
        changes.getOrDefault("lake.uri", azurite.uri(prefix)), settings(changes));
  }

  private static Settings settings(Map<String, String> changes) {
    Map<String, String> values = new HashMap<>(Map.of("s3.timeout", "60s", "s3.retry.time", "60s"));
    values.put(CONNECTION, azurite.connectionString(proxy.endpoint()));
    values.putAll(changes);
    return new Settings(values);
  }
}
