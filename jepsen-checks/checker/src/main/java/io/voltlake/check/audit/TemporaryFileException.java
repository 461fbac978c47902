package io.voltlake.check.audit;

import java.io.IOException;
import java.io.UncheckedIOException;

/** The audit's own scratch space failed, which says nothing about the table. */
final class TemporaryFileException extends UncheckedIOException {
  private static final long serialVersionUID = 1L;

  TemporaryFileException(IOException cause) {
    super(
        "Cannot sort in %s: %s. Make room, or set JAVA_OPTS=-Djava.io.tmpdir=DIR."
            .formatted(System.getProperty("java.io.tmpdir"), cause),
        cause);
  }
}
