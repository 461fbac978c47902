package io.voltlake.sink.storage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.minio.Checksum;
import io.minio.DeleteObjectsArgs;
import io.minio.GetObjectArgs;
import io.minio.GetObjectResponse;
import io.minio.Http;
import io.minio.ListObjectsV2Args;
import io.minio.MinioAsyncClient;
import io.minio.ObjectArgs;
import io.minio.PutObjectAPIArgs;
import io.minio.RemoveObjectArgs;
import io.minio.messages.DeleteRequest;
import io.minio.messages.DeleteResult;
import io.minio.messages.ErrorResponse;
import io.minio.messages.Item;
import io.minio.messages.ListBucketResultV2;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.storage.ObjectStore.Entry;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.zip.CRC32C;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * A bucket in S3, through the MinIO SDK. It uses the asynchronous client because only that one
 * offers S3's single requests: the other splits a large write into parts, and a write in parts
 * cannot be conditional.
 */
final class S3Bucket implements Bucket {
  static final String CHECKSUM_HEADER = "x-amz-checksum-crc32c";

  private static final int MAX_KEYS_PER_DELETE = 1000;

  /** One call of the SDK. */
  interface Call<T> extends Function<MinioAsyncClient, CompletableFuture<T>> {}

  private final OkHttpClient http;
  private final S3Credentials credentials;
  private final MinioAsyncClient client;
  private final S3Failures failures;
  private final Retries retries;
  private final Map<String, String> encryption;

  S3Bucket(String name, Settings settings, Map<String, String> environment) {
    S3Endpoint endpoint = new S3Endpoint(settings, environment);
    http = Connections.open(settings);
    credentials = S3Credentials.choose(settings, environment, http);
    client =
        MinioAsyncClient.builder()
            .baseUrl(endpoint.baseUrl())
            .region(endpoint.region())
            .credentialsProvider(credentials::lastRead)
            .httpClient(http.newBuilder().addInterceptor(S3Error::intercept).build())
            .build();
    failures = new S3Failures(endpoint, name, credentials.source());
    retries = new Retries(settings.get(StorageSettings.RETRY_TIME));
    encryption = encryptionHeaders(settings);
  }

  @Override
  public Optional<byte[]> get(BucketPath object, @Nullable Range range) throws IOException {
    GetObjectArgs.Builder args = about(object, GetObjectArgs.builder());
    if (range != null) {
      args.offset(range.offset()).length((long) range.length());
    }
    Call<byte[]> download =
        s3 -> s3.getObject(args.build()).thenApply(reply -> readAll(reply, range));
    return sendUnless(
        "NoSuchKey", "read", object, s3 -> orElse(download.apply(s3), "InvalidRange", new byte[0]));
  }

  @Override
  public boolean create(BucketPath object, byte[] content) throws IOException {
    PutObjectAPIArgs args =
        putting(object, content).extraHeaders(Map.of("If-None-Match", "*")).build();
    return sendUnless("PreconditionFailed", "write", object, s3 -> s3.putObject(args)).isPresent();
  }

  @Override
  public void put(BucketPath object, byte[] content) throws IOException {
    PutObjectAPIArgs args = putting(object, content).build();
    send("write", object, s3 -> s3.putObject(args));
  }

  @Override
  public ObjectStore.Upload upload(BucketPath object) {
    return new S3Upload(this, object);
  }

  @Override
  public void delete(List<BucketPath> objects) throws IOException {
    if (objects.size() == 1) {
      RemoveObjectArgs args = about(objects.get(0), RemoveObjectArgs.builder()).build();
      sendUnless("NoSuchKey", "delete", objects.get(0), s3 -> s3.removeObject(args));
      return;
    }
    for (List<BucketPath> batch : Lists.partition(objects, MAX_KEYS_PER_DELETE)) {
      deleteBatch(batch);
    }
  }

  @Override
  public Page list(BucketPath directory, String after, @Nullable String token) throws IOException {
    ListObjectsV2Args args =
        ListObjectsV2Args.builder()
            .skipValidation(true)
            .bucket(directory.bucket())
            .prefix(directory.prefix())
            .delimiter("/")
            .encodingType("url")
            .startAfter(after.isEmpty() || token != null ? null : directory.prefix() + after)
            .continuationToken(token)
            .build();
    return send(
        "list",
        directory,
        s3 -> s3.listObjectsV2(args).thenApply(reply -> page(reply.result(), directory.prefix())));
  }

  @Override
  public String whyUnsafe() {
    return failures.unsafe("ignores");
  }

  @Override
  public void close() {
    retries.stop();
    Connections.close(http);
  }

  /** The headers for a request that creates an object. */
  Map<String, String> encryption() {
    return encryption;
  }

  /** Names the object. The bucket's name was checked already, by rules that MinIO shares. */
  static <B extends ObjectArgs.Builder<B, ?>> B about(BucketPath object, B args) {
    return args.skipValidation(true).bucket(object.bucket()).object(object.key());
  }

  /** The server checks this CRC-32C, which spares the SDK a far slower SHA-256 of the bytes. */
  static Http.Headers checksumOf(byte[] content) {
    CRC32C crc = new CRC32C();
    crc.update(content);
    return new Http.Headers(
        CHECKSUM_HEADER,
        Checksum.base64String(ByteBuffer.allocate(4).putInt((int) crc.getValue()).array()),
        Http.Headers.X_AMZ_CONTENT_SHA256,
        Checksum.UNSIGNED_PAYLOAD);
  }

  <T> T send(String verb, BucketPath path, Call<T> call) throws IOException {
    return retries.run(verb, path, () -> sendOnce(call));
  }

  /** Like {@link #send}, but the error with this code gives an empty result. */
  <T> Optional<T> sendUnless(String code, String verb, BucketPath path, Call<T> call)
      throws IOException {
    return Optional.ofNullable(send(verb, path, s3 -> orElse(call.apply(s3), code, null)));
  }

  <T> T sendOnce(Call<T> call) throws IOException {
    credentials.current();
    try {
      return call.apply(client).get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } catch (ExecutionException e) {
      throw failures.explain(e);
    }
  }

  /** Gives the value instead of the error with this code. */
  private static <T> CompletableFuture<T> orElse(
      CompletableFuture<T> reply, String code, @Nullable T value) {
    return reply.exceptionallyCompose(
        failure ->
            failure.getCause() instanceof S3Error error && error.code.equals(code)
                ? CompletableFuture.completedFuture(value)
                : CompletableFuture.failedFuture(failure));
  }

  private PutObjectAPIArgs.Builder putting(BucketPath object, byte[] content) {
    return about(object, PutObjectAPIArgs.builder())
        .data(content, content.length)
        .headers(checksumOf(content).putAll(encryption));
  }

  private static byte[] readAll(GetObjectResponse reply, @Nullable Range range) {
    try (reply) {
      if (range != null && reply.headers().get("Content-Range") == null && reply.read() >= 0) {
        throw new IllegalStateException("the server ignored the range");
      }
      String length = reply.headers().get("Content-Length");
      if (length == null) {
        return reply.readAllBytes();
      }
      // Reading into an array of the right size halves the memory that a large read needs.
      byte[] bytes = new byte[Integer.parseInt(length)];
      new DataInputStream(reply).readFully(bytes);
      return bytes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void deleteBatch(List<BucketPath> objects) throws IOException {
    DeleteObjectsArgs args =
        DeleteObjectsArgs.builder()
            .skipValidation(true)
            .bucket(objects.get(0).bucket())
            .objects(objects.stream().map(path -> new DeleteRequest.Object(path.key())).toList())
            .quiet(true)
            .build();
    List<DeleteResult.Error> errors =
        send("delete", objects.get(0), s3 -> s3.deleteObjects(args)).result().errors();
    // S3 reports each key that failed. Alone, it is either deleted or its failure is explained.
    Set<String> failed = errors.stream().map(ErrorResponse::objectName).collect(toSet());
    for (BucketPath object : objects) {
      if (failed.contains(object.key()) || failed.contains(null)) {
        delete(List.of(object));
      }
    }
  }

  private static Page page(ListBucketResultV2 reply, String prefix) {
    List<Item> items = new ArrayList<>(reply.contents());
    reply.commonPrefixes().forEach(directory -> items.add(directory.toItem()));
    List<Entry> entries = new ArrayList<>();
    for (Item item : items) {
      item.setEncodingType(reply.encodingType());
      String name = item.objectName().substring(prefix.length());
      entries.add(
          name.endsWith("/")
              ? new Entry(name.substring(0, name.length() - 1), true, 0, 0)
              : new Entry(
                  name, false, item.size(), item.lastModified().toInstant().toEpochMilli()));
    }
    return new Page(
        entries, reply.isTruncated() ? requireNonNull(reply.nextContinuationToken()) : null);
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
