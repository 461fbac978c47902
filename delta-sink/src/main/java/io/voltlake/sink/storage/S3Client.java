package io.voltlake.sink.storage;

import io.minio.Signer;
import io.minio.Time;
import io.minio.Utils;
import io.minio.credentials.Credentials;
import io.minio.errors.MinioException;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends requests, again and again if need be, on the caller's thread. The MinIO SDK addresses,
 * signs and parses them. Its MinioClient is not used: that hashes every payload twice, queues calls
 * behind a dispatcher, and puts request headers in its exceptions.
 */
final class S3Client implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(S3Client.class);
  private static final String UNSIGNED_PAYLOAD = "UNSIGNED-PAYLOAD";

  private final S3Endpoint endpoint;
  private final OkHttpClient http;
  private final S3Credentials credentials;
  private final S3Failures failures;
  private final Map<String, String> encryption;
  private final Duration retryTime;
  private final CountDownLatch closed = new CountDownLatch(1);

  S3Client(Settings settings, Map<String, String> environment) {
    endpoint = new S3Endpoint(settings, environment);
    http = S3Connections.open(settings);
    credentials = S3Credentials.choose(settings, environment, http);
    failures = new S3Failures(endpoint, credentials.source());
    encryption = encryptionHeaders(settings);
    retryTime = settings.get(StorageSettings.RETRY_TIME);
  }

  S3Endpoint endpoint() {
    return endpoint;
  }

  /** The headers for a request that creates an object. */
  Map<String, String> encryption() {
    return encryption;
  }

  /** Returns a success, or an error with one of the codes that the caller expects. */
  S3Reply send(S3Request request, String... expectedCodes) throws IOException {
    Backoff backoff = new Backoff(retryTime);
    while (true) {
      IOException failure;
      boolean passing;
      try {
        S3Reply reply = sendOnce(request);
        if (reply.succeeded() || List.of(expectedCodes).contains(reply.code())) {
          return reply;
        }
        failure = failures.of(request, reply);
        passing = reply.isPassingFailure();
      } catch (IOException e) {
        failure = e;
        passing = !(e instanceof StoreRefusal);
      }
      OptionalLong pause = backoff.nextMillis();
      if (!passing || pause.isEmpty() || closesWithin(pause.getAsLong(), request)) {
        throw failure;
      }
      LOG.debug("Trying again: {}", failure.getMessage());
    }
  }

  S3Reply sendOnce(S3Request request) throws IOException {
    Request signed = sign(request);
    try (Response response = http.newCall(signed).execute()) {
      return new S3Reply(response);
    } catch (IOException e) {
      throw failures.of(request, e);
    }
  }

  /** The failure for a reply that claims success, but is not what S3 sends. */
  IOException notS3(S3Request request, S3Reply reply) {
    return failures.of(request, reply);
  }

  /** Ends the requests under way, too. */
  @Override
  public void close() {
    closed.countDown();
    http.dispatcher().cancelAll();
    http.connectionPool().evictAll();
  }

  private Request sign(S3Request request) throws IOException {
    if (closed.getCount() == 0) {
      throw new IOException(request.cannot() + "the store is closed");
    }
    if (request.location().climbs()) {
      throw new StoreRefusal(request.cannot() + "the key leads outside its directory");
    }
    try {
      Credentials keys = credentials.current();
      HttpUrl url = endpoint.url(request);
      Request.Builder builder =
          new Request.Builder()
              .url(url)
              .method(request.method().name(), request.body())
              .headers(Headers.of(request.headers()))
              .header("Host", Utils.getHostHeader(url))
              .header("User-Agent", "Voltlake")
              .header("Accept-Encoding", "identity")
              .header("x-amz-content-sha256", UNSIGNED_PAYLOAD)
              .header("x-amz-date", ZonedDateTime.now(ZoneOffset.UTC).format(Time.AMZ_DATE_FORMAT));
      if (keys.sessionToken() != null) {
        builder.header("x-amz-security-token", keys.sessionToken());
      }
      return Signer.signV4S3(
          builder.build(), endpoint.region(), keys.accessKey(), keys.secretKey(), UNSIGNED_PAYLOAD);
    } catch (IOException | MinioException e) {
      throw new IOException(request.cannot() + e.getMessage(), e);
    }
  }

  private boolean closesWithin(long millis, S3Request request) throws InterruptedIOException {
    try {
      return closed.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException(request.cannot() + "interrupted");
    }
  }

  private static Map<String, String> encryptionHeaders(Settings settings) {
    String header = "x-amz-server-side-encryption";
    StorageSettings.Encryption kind = settings.get(StorageSettings.ENCRYPTION);
    Optional<String> key = settings.find(StorageSettings.KMS_KEY);
    if (key.isPresent() && kind != StorageSettings.Encryption.KMS) {
      throw new SettingsException("s3.encryption.kms.key needs s3.encryption=kms.");
    }
    return switch (kind) {
      case NONE -> Map.of();
      case S3 -> Map.of(header, "AES256");
      case KMS ->
          key.map(id -> Map.of(header, "aws:kms", header + "-aws-kms-key-id", id))
              .orElse(Map.of(header, "aws:kms"));
    };
  }
}
