package io.voltlake.sink.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import org.jspecify.annotations.Nullable;

/**
 * A live file of a table.
 *
 * @param path as the log has it, URI-encoded
 * @param rows all that the file holds, marked or not; 0 if another engine wrote the file without
 *     statistics
 */
public record DataFile(
    String path,
    @Nullable String partitionValue,
    long size,
    long createdMillis,
    long rows,
    IdentityRange identities,
    @Nullable DeletionVector deletionVector) {
  /** A file in which every row counts. */
  public DataFile(
      String path,
      @Nullable String partitionValue,
      long size,
      long createdMillis,
      long rows,
      IdentityRange identities) {
    this(path, partitionValue, size, createdMillis, rows, identities, null);
  }

  /** The file's key in the table's store. */
  public String key() {
    return keyOf(path);
  }

  public static String keyOf(String path) {
    return path.indexOf('%') < 0 ? path : URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
  }
}
