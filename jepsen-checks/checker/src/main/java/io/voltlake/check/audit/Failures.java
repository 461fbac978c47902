package io.voltlake.check.audit;

import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.voltlake.check.table.NoSuchTableException;
import io.voltlake.check.table.StorageUnavailableException;
import java.io.FileNotFoundException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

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
    return causes(failure).anyMatch(FileNotFoundException.class::isInstance);
  }

  static String reason(Throwable failure) {
    Throwable root = causes(failure).reduce((outer, inner) -> inner).orElse(failure);
    String text = Objects.requireNonNullElse(root.getMessage(), root.toString());
    return "%.300s".formatted(text.lines().findFirst().orElse(text));
  }

  private static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
  }
}
