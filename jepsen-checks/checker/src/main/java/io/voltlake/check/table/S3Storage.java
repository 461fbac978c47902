package io.voltlake.check.table;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.delta.kernel.utils.FileStatus;
import io.minio.GetObjectArgs;
import io.minio.ListObjectsArgs;
import io.minio.MinioClient;
import io.minio.Result;
import io.minio.StatObjectArgs;
import io.minio.StatObjectResponse;
import io.minio.errors.ErrorResponseException;
import io.minio.errors.MinioException;
import io.minio.messages.Item;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Dispatcher;
import okhttp3.OkHttpClient;

/** Tables in S3, under {@code s3://} or {@code s3a://}. */
final class S3Storage implements Storage {
  private static final int ATTEMPTS = 3;
  private static final Pattern ADDRESS = Pattern.compile("s3a?://([^/]+)/?(.*)", Pattern.DOTALL);

  /** One client for all tables, on daemon threads, so that a reader has nothing to close. */
  private static final OkHttpClient HTTP =
      new OkHttpClient.Builder()
          .dispatcher(
              new Dispatcher(
                  Executors.newCachedThreadPool(
                      new ThreadFactoryBuilder()
                          .setNameFormat("s3-reader")
                          .setDaemon(true)
                          .build())))
          .readTimeout(Duration.ofSeconds(60))
          .build();

  private final MinioClient client;
  private final String endpoint;

  S3Storage(S3Access access) {
    endpoint =
        Objects.requireNonNullElse(
            access.endpoint(), "https://s3." + access.region() + ".amazonaws.com");
    access.credentials().fetch(); // Fails here, in plain words, if there are none.
    client =
        MinioClient.builder()
            .endpoint(endpoint)
            .region(access.region())
            .credentialsProvider(access.credentials())
            .httpClient(HTTP)
            .build();
  }

  @Override
  public List<FileStatus> list(String folder, String firstName) throws IOException {
    return send(folder + "/", (bucket, prefix) -> list(bucket, prefix, folder, firstName));
  }

  private List<FileStatus> list(String bucket, String prefix, String folder, String firstName)
      throws MinioException {
    ListObjectsArgs.Builder request = ListObjectsArgs.builder().bucket(bucket).prefix(prefix);
    if (firstName.length() > 1) {
      // S3 starts after the name given, so give one that sorts just before.
      request.startAfter(prefix + firstName.substring(0, firstName.length() - 1));
    }
    List<FileStatus> files = new ArrayList<>();
    for (Result<Item> result : client.listObjects(request.build())) {
      Item item = result.get();
      String name = item.objectName().substring(prefix.length());
      if (!item.isDir() && !name.isEmpty() && name.compareTo(firstName) >= 0) {
        long modified = item.lastModified().toInstant().toEpochMilli();
        files.add(FileStatus.of(folder + "/" + name, item.size(), modified));
      }
    }
    return files;
  }

  @Override
  public FileStatus status(String path) throws IOException {
    StatObjectResponse object =
        send(
            path,
            (bucket, key) ->
                client.statObject(StatObjectArgs.builder().bucket(bucket).object(key).build()));
    return FileStatus.of(path, object.size(), object.lastModified().toInstant().toEpochMilli());
  }

  @Override
  public byte[] read(String path, long offset, int length) throws IOException {
    return send(path, (bucket, key) -> range(bucket, key, offset, length));
  }

  private byte[] range(String bucket, String key, long offset, long length)
      throws MinioException, IOException {
    GetObjectArgs request =
        GetObjectArgs.builder().bucket(bucket).object(key).offset(offset).length(length).build();
    try (InputStream body = client.getObject(request)) {
      return body.readAllBytes();
    } catch (ErrorResponseException e) {
      if ("InvalidRange".equals(e.errorResponse().code())) {
        return new byte[0];
      }
      throw e;
    }
  }

  private <T> T send(String path, Request<T> request) throws IOException {
    Matcher address = ADDRESS.matcher(path);
    if (!address.matches()) {
      throw new FileNotFoundException(path + " is not in S3");
    }
    for (int attempt = 1; ; attempt++) {
      try {
        return request.send(address.group(1), address.group(2));
      } catch (ErrorResponseException e) {
        String code = e.errorResponse().code();
        if ("NoSuchKey".equals(code)) {
          throw new FileNotFoundException(path);
        }
        throw unavailable(path, code + ". Check the bucket, the region and the credentials", e);
      } catch (MinioException | IOException | IllegalStateException e) {
        if (attempt == ATTEMPTS) {
          throw unavailable(path, e.getMessage() + ". Check the S3 endpoint", e);
        }
      }
    }
  }

  private IOException unavailable(String path, String reason, Exception cause) {
    return new StorageUnavailableException(
        "Cannot read " + path + " from " + endpoint + ": " + reason + ".", cause);
  }

  private interface Request<T> {
    T send(String bucket, String key) throws MinioException, IOException;
  }
}
