package io.voltlake.check.table;

import java.io.IOException;
import java.util.Optional;

/** The store failed or refused to answer, which says nothing about the table's health. */
public final class StorageUnavailableException extends IOException {
  private static final long serialVersionUID = 1L;

  StorageUnavailableException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Finds one among the causes, since Kernel and Parquet wrap what the store throws. */
  public static Optional<StorageUnavailableException> behind(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof StorageUnavailableException unavailable) {
        return Optional.of(unavailable);
      }
    }
    return Optional.empty();
  }
}
