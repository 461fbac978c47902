package io.voltlake.check.audit;

import com.google.common.base.Throwables;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.voltlake.check.table.NoSuchTableException;
import io.voltlake.check.table.StorageUnavailableException;
import java.io.FileNotFoundException;
import java.util.Objects;
import java.util.Optional;

/** Tells a fault in the table from a fault in reading it, which must never become a verdict. */
final class Failures {
  private Failures() {}

  static void rethrowUnlessAboutTable(Exception failure) throws StorageUnavailableException {
    Optional<StorageUnavailableException> unavailable = StorageUnavailableException.behind(failure);
    if (unavailable.isPresent()) {
      throw unavailable.get();
    }
    if (failure instanceof TemporaryFileException
        || failure instanceof NoSuchTableException
        || failure instanceof OutdatedException
        || failure instanceof CannotAuditException
        || failure instanceof UnsupportedProtocolVersionException
        || failure instanceof UnsupportedTableFeatureException) {
      throw (RuntimeException) failure;
    }
  }

  static boolean isAbsence(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(FileNotFoundException.class::isInstance);
  }

  static String reason(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    String text = Objects.requireNonNullElse(root.getMessage(), root.toString());
    return "%.300s".formatted(text.lines().findFirst().orElse(text));
  }
}
