package io.voltlake.check.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.minio.Http;
import io.minio.errors.MinioException;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import okhttp3.Headers;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/**
 * Microsoft's emulator of Blob Storage, with one account and one container. Its blobs are kept in
 * its directory, and a later server there finds them if this one was closed.
 */
public final class AzuriteServer implements AutoCloseable {
  private static final String ACCOUNT = "voltlake";
  private static final String CONTAINER = "lake";
  private static final String PASSWORD = "changeit";
  private static final Duration START_LIMIT = Duration.ofMinutes(2);

  private final byte[] key = new SecureRandom().generateSeed(32);
  private final Path directory;
  private final URI endpoint;
  private final Child process;

  /** Installs Azurite from npm if that has not been done, and gives its program. */
  public static Path fetch() throws IOException {
    return Programs.ofThisUser().fromNpm("azurite@3.37.0", "azurite-blob");
  }

  public static AzuriteServer start(Path directory) throws IOException {
    return new AzuriteServer(directory, "http", List.of());
  }

  /** A server that also takes a managed identity's tokens, which it does only over TLS. */
  public static AzuriteServer startWithTls(Path directory) throws IOException {
    keytool(
        directory,
        "-genkeypair",
        "-keyalg",
        "RSA",
        "-dname",
        "CN=azurite",
        "-ext",
        "san=ip:127.0.0.1");
    keytool(directory, "-exportcert", "-rfc", "-file", directory.resolve("ca.pem").toString());
    String keys = directory.resolve("keys.pfx").toString();
    return new AzuriteServer(
        directory, "https", List.of("--oauth", "basic", "--cert", keys, "--pwd", PASSWORD));
  }

  private AzuriteServer(Path directory, String scheme, List<String> options) throws IOException {
    this.directory = directory;
    endpoint = URI.create(scheme + "://127.0.0.1:" + Ports.free());
    List<String> command = new ArrayList<>(List.of(fetch().toString(), "--silent"));
    command.addAll(List.of("--disableTelemetry", "--skipApiVersionCheck"));
    command.addAll(
        List.of("--blobHost", endpoint.getHost(), "--blobPort", "" + endpoint.getPort()));
    command.addAll(
        List.of("--location", Files.createDirectories(directory.resolve("data")).toString()));
    command.addAll(options);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("AZURITE_ACCOUNTS", ACCOUNT + ":" + key());
    process = Child.start("Azurite", directory.resolve("azurite.log"), builder);
    try {
      process.awaitLine("successfully listens", START_LIMIT);
      put("?restype=container&", Map.of(), new byte[0]);
    } catch (IOException | RuntimeException e) {
      process.kill();
      throw e;
    }
  }

  public URI endpoint() {
    return endpoint;
  }

  /** A location in the container. Its host is in a reserved domain, which is never resolved. */
  public String uri(String prefix) {
    return "abfss://" + CONTAINER + "@" + ACCOUNT + ".dfs.core.invalid/" + prefix;
  }

  /** A connection string with no credentials, for this server or a proxy in front of it. */
  public static String addressOf(URI server) {
    return "BlobEndpoint=" + server + "/" + ACCOUNT;
  }

  /** A connection string with the account's key, for this server or a proxy in front of it. */
  public String connectionString(URI server) {
    return addressOf(server) + ";AccountName=" + ACCOUNT + ";AccountKey=" + key();
  }

  /** The variables that lead the daemon or the checker straight here. */
  public Map<String, String> environment() {
    return Map.of("VOLTLAKE_AZURE_CONNECTION_STRING", connectionString(endpoint));
  }

  public String key() {
    return Base64.getEncoder().encodeToString(key);
  }

  /** An account SAS with these permissions, such as {@code rl} to read and list. */
  public String sasToken(String permissions) {
    String expiry = "2999-01-01T00:00:00Z";
    String version = "2019-12-12";
    String signed =
        String.join("\n", ACCOUNT, permissions, "b", "sco", "", expiry, "", "", version, "");
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      String signature = Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
      return "sv=%s&ss=b&srt=sco&sp=%s&se=%s&sig=%s"
          .formatted(version, permissions, expiry, URLEncoder.encode(signature, UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The certificate of a server with TLS, as PEM. */
  public Path certificate() {
    return directory.resolve("ca.pem");
  }

  /** The options with which a JVM trusts a server with TLS. */
  public String trustOptions() {
    return "-Djavax.net.ssl.trustStore=%s -Djavax.net.ssl.trustStorePassword=%s"
        .formatted(directory.resolve("keys.pfx"), PASSWORD);
  }

  /** Makes the blob by which an account with a hierarchical namespace shows a directory. */
  public void markDirectory(String name) throws IOException {
    put(
        "/" + name + "?",
        Map.of("x-ms-blob-type", "BlockBlob", "x-ms-meta-hdi_isfolder", "true"),
        new byte[0]);
  }

  /** Azurite saves its index of blobs when it is asked to stop. */
  @Override
  public void close() {
    try (process) {
      process.terminate();
    }
  }

  private void put(String target, Map<String, String> headers, byte[] content) throws IOException {
    String url = endpoint + "/" + ACCOUNT + "/" + CONTAINER + target + sasToken("rwdlac");
    Request request =
        new Request.Builder()
            .url(url)
            .headers(Headers.of(headers))
            .put(RequestBody.create(content))
            .build();
    try {
      OkHttpClient http =
          endpoint.getScheme().equals("https")
              ? Http.enableExternalCertificates(new OkHttpClient(), certificate().toString(), null)
              : new OkHttpClient();
      try (Response response =
          http.newBuilder().readTimeout(START_LIMIT).build().newCall(request).execute()) {
        // 409 says that the container is there from an earlier server.
        if (!response.isSuccessful() && response.code() != 409) {
          throw new IOException("Azurite answered " + response.body().string());
        }
      } finally {
        http.connectionPool().evictAll();
      }
    } catch (MinioException e) {
      throw new IOException(certificate() + " is not a certificate", e);
    }
  }

  private static void keytool(Path directory, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of(arguments));
    command.addAll(
        List.of("-keystore", directory.resolve("keys.pfx").toString(), "-storepass", PASSWORD));
    Child.start("keytool", directory.resolve("keytool.log"), command).awaitSuccess(START_LIMIT);
  }
}
