package io.voltlake.sink.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.sink.storage.ObjectStore;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Names things by 64 bits of SHA-256, so that millions of them fit in memory. */
final class Fingerprint {
  private Fingerprint() {}

  /** The size and time only tell that a file has changed; their order means nothing. */
  static long of(ObjectStore.Entry file) {
    return of(file.name() + "/" + file.size() + "/" + file.modifiedMillis());
  }

  static long of(String text) {
    try {
      return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)))
          .getLong();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }
}
