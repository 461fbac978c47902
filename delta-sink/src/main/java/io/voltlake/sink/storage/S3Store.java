package io.voltlake.sink.storage;

import io.minio.Http;
import io.minio.messages.Item;
import io.minio.messages.ListBucketResultV2;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A prefix of a bucket as a store. Each read or write of a small object is one request. */
final class S3Store implements ObjectStore {
  private static final String NO_SUCH_KEY = "NoSuchKey";

  private final S3Client client;
  private final S3Location root;
  private final boolean ownsClient;

  S3Store(S3Client client, S3Location root) {
    this(client, root, true);
  }

  private S3Store(S3Client client, S3Location root, boolean ownsClient) {
    this.client = client;
    this.root = root;
    this.ownsClient = ownsClient;
  }

  S3Endpoint endpoint() {
    return client.endpoint();
  }

  @Override
  public String uri(String key) {
    return root.resolve(key).toString();
  }

  @Override
  public ObjectStore at(String directory) {
    return new S3Store(client, root.resolve(directory), false);
  }

  @Override
  public Optional<byte[]> read(String key) throws IOException {
    S3Request request = S3Request.of(Http.Method.GET, object(key));
    S3Reply reply = client.send(request, NO_SUCH_KEY);
    return reply.succeeded() ? Optional.of(ofObject(request, reply).body()) : Optional.empty();
  }

  @Override
  public byte[] read(String key, long offset, int length) throws IOException {
    // HTTP has no empty range.
    String range = "bytes=" + offset + "-" + (offset + Math.max(length, 1) - 1);
    S3Request request = S3Request.of(Http.Method.GET, object(key)).withHeader("Range", range);
    S3Reply reply = client.send(request, NO_SUCH_KEY, "InvalidRange");
    if (reply.code().equals(NO_SUCH_KEY)) {
      throw new NoSuchFileException(uri(key), null, "no such object");
    }
    if (length == 0) {
      return new byte[0];
    }
    if (!reply.succeeded() || reply.body().length < length) {
      throw new EOFException(request.cannot() + "the object is cut short");
    }
    if (reply.body().length > length || (reply.status() != 206 && offset > 0)) {
      throw client.notS3(request, reply);
    }
    return reply.body();
  }

  /**
   * A refusal may be our own earlier attempt's doing, its reply lost or its arrival late, so the
   * bytes that are there decide.
   */
  @Override
  public boolean putIfAbsent(String key, byte[] content) throws IOException {
    S3Request request = creating(object(key), Payload.of(content)).withHeader("If-None-Match", "*");
    S3Reply reply = client.send(request, "PreconditionFailed");
    if (reply.succeeded()) {
      ofObject(request, reply);
      return true;
    }
    return Arrays.equals(read(key).orElse(null), content);
  }

  @Override
  public void put(String key, byte[] content) throws IOException {
    put(object(key), Payload.of(content));
  }

  void put(S3Location location, Payload content) throws IOException {
    S3Request request = creating(location, content);
    ofObject(request, client.send(request));
  }

  @Override
  public Upload upload(String key) throws IOException {
    return new S3Upload(this, client, object(key));
  }

  @Override
  public void delete(String key) throws IOException {
    client.send(S3Request.of(Http.Method.DELETE, object(key)), NO_SUCH_KEY);
  }

  @Override
  public void list(String directory, String after, Visitor visitor) throws IOException {
    S3Location place = root.resolve(directory);
    S3Request first =
        S3Request.of(Http.Method.GET, place)
            .withQuery("list-type", "2")
            .withQuery("encoding-type", "url")
            .withQuery("delimiter", "/")
            .withQuery("prefix", place.prefix());
    S3Request request =
        after.isEmpty() ? first : first.withQuery("start-after", place.prefix() + after);
    while (true) {
      S3Reply reply = client.send(request);
      ListBucketResultV2 page = reply.parse(ListBucketResultV2.class).orElse(null);
      if (page == null || (page.isTruncated() && page.nextContinuationToken() == null)) {
        throw client.notS3(request, reply);
      }
      for (Entry entry : entries(page, place.prefix())) {
        if (entry.name().compareTo(after) > 0) {
          visitor.visit(entry);
        }
      }
      if (!page.isTruncated()) {
        return;
      }
      request = first.withQuery("continuation-token", page.nextContinuationToken());
    }
  }

  @Override
  public void close() {
    if (ownsClient) {
      client.close();
    }
  }

  private static List<Entry> entries(ListBucketResultV2 page, String prefix) {
    List<Item> items = new ArrayList<>(page.contents());
    page.commonPrefixes().forEach(directory -> items.add(directory.toItem()));
    List<Entry> entries = new ArrayList<>();
    for (Item item : items) {
      item.setEncodingType(page.encodingType());
      String name = item.objectName().substring(prefix.length());
      entries.add(
          name.endsWith("/")
              ? new Entry(name.substring(0, name.length() - 1), true, 0, 0)
              : new Entry(
                  name, false, item.size(), item.lastModified().toInstant().toEpochMilli()));
    }
    return entries;
  }

  private S3Request creating(S3Location location, Payload content) {
    return S3Request.put(location, content).withHeaders(client.encryption());
  }

  /** A web server that says 200 to anything must not pass for a store. */
  private S3Reply ofObject(S3Request request, S3Reply reply) throws IOException {
    if (reply.header("ETag").isEmpty()) {
      throw client.notS3(request, reply);
    }
    return reply;
  }

  /** Without a key, the request would be about the bucket itself. */
  private S3Location object(String key) throws IOException {
    S3Location location = root.resolve(key);
    if (location.key().isEmpty()) {
      throw new StoreRefusal(location + " is a bucket, not an object");
    }
    return location;
  }
}
