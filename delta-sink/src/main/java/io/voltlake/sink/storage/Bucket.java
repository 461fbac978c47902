package io.voltlake.sink.storage;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The requests that {@link BucketStore} needs from a vendor's SDK. Each is sent again until the
 * answer is clear or the time for retries is over.
 */
interface Bucket extends AutoCloseable {
  /** Part of a listing, and the token that fetches the next part; null after the last. */
  record Page(List<ObjectStore.Entry> entries, @Nullable String next) {}

  /** Some bytes of an object. The length is at least 1, because HTTP has no empty range. */
  record Range(long offset, int length) {}

  /** An object or a range of it, which stops early if the object does. Empty if there is none. */
  Optional<byte[]> get(BucketPath object, @Nullable Range range) throws IOException;

  /** Writes an object unless its key is taken, and returns false if it is. */
  boolean create(BucketPath object, byte[] content) throws IOException;

  void put(BucketPath object, byte[] content) throws IOException;

  ObjectStore.Upload upload(BucketPath object);

  void delete(List<BucketPath> objects) throws IOException;

  /** Lists direct children. It may skip the names up to {@code after}, and need not. */
  Page list(BucketPath directory, String after, @Nullable String token) throws IOException;

  /** What to tell a user whose server lets {@link #create} replace an object. */
  String whyUnsafe();

  /** Also ends the requests under way. */
  @Override
  void close();
}
