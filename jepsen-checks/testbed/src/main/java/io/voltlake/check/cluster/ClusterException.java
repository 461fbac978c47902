package io.voltlake.check.cluster;

import java.nio.file.FileSystemException;

/** A server could not be fetched, started or reached. The message is fit to show to the user. */
public final class ClusterException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ClusterException(String message) {
    super(message);
  }

  public ClusterException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Words for a failure. A file system error's message is only a path, so its type is kept. */
  public static String explain(Exception failure) {
    return failure instanceof FileSystemException || failure.getMessage() == null
        ? failure.toString()
        : failure.getMessage();
  }
}
