package io.voltlake.check.audit;

/** A file of the version being read has been replaced and vacuumed. The audit starts again. */
final class OutdatedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  OutdatedException(String file) {
    super(file + " was replaced and removed while it was being audited");
  }
}
