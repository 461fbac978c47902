package io.voltlake.sink.config;

/** Settings that cannot be used. Commands exit with 2. */
public final class SettingsException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SettingsException(String message) {
    super(message);
  }
}
