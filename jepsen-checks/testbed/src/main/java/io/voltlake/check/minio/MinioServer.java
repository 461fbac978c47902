package io.voltlake.check.minio;

import io.minio.BucketExistsArgs;
import io.minio.Http;
import io.minio.MakeBucketArgs;
import io.minio.MinioClient;
import io.minio.errors.MinioException;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.ClusterException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import okhttp3.OkHttpClient;

/**
 * A MinIO process with one bucket. It keeps its objects in {@code data} and its log in {@code
 * minio.log}, and speaks TLS if {@code certs} holds a self-signed public.crt and its private.key.
 */
public final class MinioServer implements AutoCloseable {
  public static final String BUCKET = "lake";
  public static final String REGION = "us-east-1";
  public static final String ACCESS_KEY = "voltlake";

  private static final Duration START_LIMIT = Duration.ofMinutes(2);

  private final String secretKey = UUID.randomUUID().toString();
  private final URI endpoint;

  private final OkHttpClient http;
  private final MinioClient client;
  private final Child process;

  /** Starts a server on a free loopback port, and returns when the bucket exists. */
  public static MinioServer start(Path directory) throws IOException {
    return start(directory, InetAddress.getLoopbackAddress());
  }

  public static MinioServer start(Path directory, InetAddress address) throws IOException {
    return start(directory, address, MinioRelease.CURRENT, Map.of());
  }

  /** As above, for any release and with more of MinIO's own {@code MINIO_*} variables. */
  public static MinioServer start(
      Path directory, InetAddress address, MinioRelease release, Map<String, String> variables)
      throws IOException {
    MinioServer server = new MinioServer(directory, address, release.program(), variables);
    try {
      server.process.await("start", START_LIMIT, server::hasBucket);
      return server;
    } catch (ClusterException e) {
      server.close();
      throw new IOException(e.getMessage(), e);
    }
  }

  private MinioServer(
      Path directory, InetAddress address, Path program, Map<String, String> variables)
      throws IOException {
    Path data = Files.createDirectories(directory.resolve("data"));
    Path certificate = directory.resolve("certs/public.crt");
    boolean tls = Files.exists(certificate);
    try (ServerSocket free = new ServerSocket(0, 1, address)) {
      endpoint = endpointOf(tls ? "https" : "http", free);
    }

    http = tls ? trusting(certificate) : new OkHttpClient();
    client =
        MinioClient.builder()
            .endpoint(endpoint.toString())
            .region(variables.getOrDefault("MINIO_SITE_REGION", REGION))
            .credentials(ACCESS_KEY, secretKey)
            .httpClient(http, true)
            .build();
    ProcessBuilder builder =
        new ProcessBuilder(
            program.toString(),
            "server",
            "--quiet",
            "--address=" + endpoint.getAuthority(),
            "--certs-dir=" + directory.resolve("certs"),
            data.toString());
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.startsWith("MINIO_"));
    environment.put("MINIO_ROOT_USER", ACCESS_KEY);
    environment.put("MINIO_ROOT_PASSWORD", secretKey);
    environment.put("MINIO_UPDATE", "off");
    environment.put("MINIO_CALLHOME_ENABLE", "off");
    environment.put("MINIO_BROWSER", "off");
    environment.put("MINIO_CI_CD", "on"); // Or it reserves gigabytes of buffers at start.
    environment.putAll(variables);
    process = Child.start("MinIO", directory.resolve("minio.log"), builder);
  }

  public URI endpoint() {
    return endpoint;
  }

  /** The location {@code s3://lake/PREFIX}. */
  public String uri(String prefix) {
    return "s3://" + BUCKET + "/" + prefix;
  }

  /** The settings, other than {@code lake.uri}, that lead a daemon here. */
  public Map<String, String> settings() {
    return settingsFor(endpoint);
  }

  /** The variables that give a process the administrator's credentials. */
  public Map<String, String> environment() {
    return Map.of("AWS_ACCESS_KEY_ID", ACCESS_KEY, "AWS_SECRET_ACCESS_KEY", secretKey);
  }

  public String secretKey() {
    return secretKey;
  }

  /** The administrator's client. It is closed with the server. */
  public MinioClient client() {
    return client;
  }

  public long pid() {
    return process.pid();
  }

  @Override
  public void close() {
    process.kill();
    http.dispatcher().executorService().shutdown();
    http.connectionPool().evictAll();
  }

  static Map<String, String> settingsFor(URI endpoint) {
    return Map.of("s3.endpoint", endpoint.toString(), "s3.region", REGION);
  }

  static URI endpointOf(String scheme, ServerSocket socket) {
    String host = socket.getInetAddress().getHostAddress();
    return URI.create(
        scheme
            + "://"
            + (host.contains(":") ? "[" + host + "]" : host)
            + ":"
            + socket.getLocalPort());
  }

  private static OkHttpClient trusting(Path certificate) throws IOException {
    try {
      return Http.enableExternalCertificates(new OkHttpClient(), certificate.toString(), null);
    } catch (MinioException e) {
      throw new IOException(certificate + " is not a certificate", e);
    }
  }

  /** Makes the bucket if need be. False while the server does not answer. */
  private boolean hasBucket() {
    try {
      if (!client.bucketExists(BucketExistsArgs.builder().bucket(BUCKET).build())) {
        client.makeBucket(MakeBucketArgs.builder().bucket(BUCKET).build());
      }
      return true;
    } catch (MinioException | IllegalStateException notYet) {
      return false;
    }
  }
}
