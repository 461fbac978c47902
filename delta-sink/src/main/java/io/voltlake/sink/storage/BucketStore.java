package io.voltlake.sink.storage;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** A prefix of a bucket as a store. Each read or write of a small object is one request. */
final class BucketStore implements ObjectStore {
  private final Bucket bucket;
  private final BucketPath root;
  private final boolean closesBucket;

  BucketStore(Bucket bucket, BucketPath root) {
    this(bucket, root, true);
  }

  private BucketStore(Bucket bucket, BucketPath root, boolean closesBucket) {
    this.bucket = bucket;
    this.root = root;
    this.closesBucket = closesBucket;
  }

  Bucket bucket() {
    return bucket;
  }

  @Override
  public String uri(String key) {
    return root.resolve(key).toString();
  }

  @Override
  public ObjectStore at(String directory) {
    return new BucketStore(bucket, root.resolve(directory), false);
  }

  @Override
  public Optional<byte[]> read(String key) throws IOException {
    return bucket.get(object(key), null);
  }

  @Override
  public byte[] read(String key, long offset, int length) throws IOException {
    byte[] bytes =
        bucket
            .get(object(key), new Bucket.Range(offset, Math.max(length, 1)))
            .orElseThrow(() -> new NoSuchFileException(uri(key), null, "no such object"));
    if (bytes.length < length) {
      throw new EOFException(uri(key) + ": cannot read: the object is cut short");
    }
    return length == 0 ? new byte[0] : bytes;
  }

  /**
   * "The key is taken" does not prove that we lost. Our first attempt may have been stored and its
   * reply lost, so that our second attempt is refused. The bytes under the key tell who won.
   */
  @Override
  public boolean putIfAbsent(String key, byte[] content) throws IOException {
    return bucket.create(object(key), content) || Arrays.equals(read(key).orElse(null), content);
  }

  @Override
  public void put(String key, byte[] content) throws IOException {
    bucket.put(object(key), content);
  }

  @Override
  public Upload upload(String key) throws IOException {
    return bucket.upload(object(key));
  }

  @Override
  public void delete(String key) throws IOException {
    deleteAll(List.of(key));
  }

  @Override
  public void deleteAll(Collection<String> keys) throws IOException {
    List<BucketPath> objects = new ArrayList<>();
    for (String key : keys) {
      objects.add(object(key));
    }
    bucket.delete(objects);
  }

  @Override
  public void list(String directory, String after, Visitor visitor) throws IOException {
    BucketPath path = inside(directory);
    String token = null;
    do {
      Bucket.Page page = bucket.list(path, after, token);
      for (Entry entry : page.entries()) {
        if (entry.name().compareTo(after) > 0) {
          visitor.visit(entry);
        }
      }
      token = page.next();
    } while (token != null);
  }

  @Override
  public void close() {
    if (closesBucket) {
      bucket.close();
    }
  }

  /** Refuses an empty key, with which the request would be about the bucket itself. */
  private BucketPath object(String key) throws StoreRefusal {
    BucketPath path = inside(key);
    if (path.key().isEmpty()) {
      throw new StoreRefusal(path + " is a bucket, not an object");
    }
    return path;
  }

  private BucketPath inside(String key) throws StoreRefusal {
    BucketPath path = root.resolve(key);
    if (path.hasDotDot()) {
      throw new StoreRefusal(path + ": the key leads outside its directory");
    }
    return path;
  }
}
