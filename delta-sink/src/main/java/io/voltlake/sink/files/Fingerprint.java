package io.voltlake.sink.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.voltlake.sink.storage.ObjectStore;
import java.nio.ByteBuffer;

/** Names things by 64 bits of SHA-256, so that millions of them fit in memory. */
final class Fingerprint {
  private Fingerprint() {}

  /** The size and time only tell that a file has changed; their order means nothing. */
  static long of(ObjectStore.Entry file) {
    return of(file.name() + "/" + file.size() + "/" + file.modifiedMillis());
  }

  static long of(String text) {
    return ByteBuffer.wrap(Hashing.sha256().hashString(text, UTF_8).asBytes()).getLong();
  }
}
