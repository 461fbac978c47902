package io.voltlake.sink.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.minio.StatObjectArgs;
import io.voltlake.check.minio.Fault;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.MinioRelease;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.minio.Request;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A MinIO with a private certificate, a region and a KMS key, reached rightly and wrongly. */
class OpenForWritingTest {
  private static final String SSE = "x-amz-server-side-encryption";

  @TempDir static Path directory;
  private static MinioServer minio;

  @BeforeAll
  static void start() throws Exception {
    makeCertificate(Files.createDirectories(directory.resolve("certs")));
    String kmsKey = "lake-key:" + Base64.getEncoder().encodeToString(new byte[32]);
    minio =
        MinioServer.start(
            directory,
            InetAddress.getLoopbackAddress(),
            MinioRelease.CURRENT,
            Map.of("MINIO_SITE_REGION", "eu-west-1", "MINIO_KMS_SECRET_KEY", kmsKey));
  }

  @AfterAll
  static void stop() {
    minio.close();
  }

  @Test
  void trustsAPrivateCertificateAndLeavesNothingBehind() throws IOException {
    try (ObjectStore store = open(Map.of("lake.uri", "s3a://lake/clean"))) {
      List<ObjectStore.Entry> left = new ArrayList<>();
      store.list("", "", left::add);
      assertThat(left).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"s3,'',AES256", "kms,'',aws:kms", "kms,lake-key,aws:kms"})
  void hasSmallAndBigObjectsEncrypted(String kind, String key, String algorithm) throws Exception {
    try (ObjectStore store = open(Map.of("s3.encryption", kind, "s3.encryption.kms.key", key));
        ObjectStore.Upload big = store.upload(kind + key + "/big")) {
      store.putIfAbsent(kind + key + "/small", new byte[] {7});
      big.write(new byte[S3Upload.PART_BYTES]);
      big.write(7);
      big.finish();
      assertThat(store.read(kind + key + "/big", S3Upload.PART_BYTES, 1)).containsExactly(7);
    }
    for (String name : List.of("/small", "/big")) {
      StatObjectArgs object =
          StatObjectArgs.builder().bucket("lake").object(kind + key + name).build();
      assertThat(minio.client().statObject(object).headers().get(SSE)).isEqualTo(algorithm);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "s3.access.key,hunter2,does not know the access key. Check s3.access.key",
    "s3.secret.key,hunter2,the secret key is wrong",
    "lake.uri,s3://other/x,there is no bucket other",
    "s3.region,us-east-1,set s3.region to eu-west-1",
    "s3.ca.file,'',Put its CA in s3.ca.file"
  })
  void namesWhatIsWrongInOneLine(String key, String value, String cause) {
    assertRefused(Map.of(key, value), cause);
  }

  @Test
  void namesAnEndpointWithTheWrongSchemeOrName() {
    int port = minio.endpoint().getPort();
    assertRefused(Map.of("s3.endpoint", "http://127.0.0.1:" + port), "Check s3.endpoint");
    assertRefused(Map.of("s3.endpoint", "https://localhost:" + port), "for another name");
  }

  @Test
  void namesAKmsKeyThatDoesNotExist() {
    assertRefused(
        Map.of("s3.encryption", "kms", "s3.encryption.kms.key", "other"), "s3.encryption");
  }

  @Test
  void tellsAStoreThatIsDownFromOneThatIsWrong() throws IOException {
    try (FaultProxy proxy = FaultProxy.start(minio.endpoint())) {
      Map<String, String> through =
          Map.of("s3.endpoint", proxy.endpoint().toString(), "s3.retry.time", "0s");
      proxy.inject(Request.any(), Fault.down());
      assertThatThrownBy(() -> open(through))
          .isExactlyInstanceOf(IOException.class)
          .hasMessageContainingAll(proxy.endpoint().toString(), "s3.endpoint");
      proxy.heal();
      proxy.inject(Request::conditional, Fault.error(501, "NotImplemented"));
      assertRefused(through, "does not implement If-None-Match");
    }
  }

  @Test
  void refusesAnOldMinioByName(@TempDir Path other) throws IOException {
    try (MinioServer old =
        MinioServer.start(
            other, InetAddress.getLoopbackAddress(), MinioRelease.UNCONDITIONAL, Map.of())) {
      Map<String, String> settings = new HashMap<>(old.settings());
      settings.put("s3.secret.key", old.secretKey());
      assertRefused(settings, "the server at " + old.endpoint() + " ignores If-None-Match");
      assertRefused(
          Map.of("s3.endpoint", "https://" + old.endpoint().getAuthority()), "does not speak TLS");
    }
  }

  private static void assertRefused(Map<String, String> changes, String cause) {
    assertThatThrownBy(() -> open(changes))
        .isInstanceOf(SettingsException.class)
        .hasMessageStartingWith("s3://")
        .hasMessageContaining(cause)
        .hasMessageNotContainingAny("\n", "hunter2", minio.secretKey());
  }

  private static ObjectStore open(Map<String, String> changes) throws IOException {
    Map<String, String> values = new HashMap<>(minio.settings());
    values.put("lake.uri", "s3://lake");
    values.put("s3.region", "eu-west-1");
    values.put("s3.ca.file", directory.resolve("certs/public.crt").toString());
    values.put("s3.access.key", MinioServer.ACCESS_KEY);
    values.put("s3.secret.key", minio.secretKey());
    values.put("s3.timeout", "60s");
    values.putAll(changes);
    Settings settings = new Settings(values);
    return Stores.openForWriting(settings.get(StorageSettings.LAKE_URI), settings);
  }

  private static void makeCertificate(Path certs) throws Exception {
    String password = "changeit";
    Path file = directory.resolve("keys.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-alias",
                "minio",
                "-keyalg",
                "RSA",
                "-dname",
                "CN=minio",
                "-ext",
                "san=ip:127.0.0.1",
                "-storepass",
                password,
                "-keystore",
                file.toString())
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(file.toFile(), password.toCharArray());
    writePem(certs.resolve("public.crt"), "CERTIFICATE", keys.getCertificate("minio").getEncoded());
    writePem(
        certs.resolve("private.key"),
        "PRIVATE KEY",
        keys.getKey("minio", password.toCharArray()).getEncoded());
  }

  private static void writePem(Path file, String kind, byte[] der) throws IOException {
    Files.writeString(
        file,
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(kind, Base64.getMimeEncoder().encodeToString(der), kind));
  }
}
