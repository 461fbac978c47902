package io.voltlake.check.table;

import java.io.FileNotFoundException;
import java.io.UncheckedIOException;

/** There is no Delta log at a location. */
public final class NoSuchTableException extends UncheckedIOException {
  private static final long serialVersionUID = 1L;

  NoSuchTableException(String uri) {
    super(
        uri + " is not a Delta table: it has no _delta_log. Name one table, such as <lake>/orders.",
        new FileNotFoundException(uri));
  }
}
