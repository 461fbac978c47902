package io.voltlake.sink.config;

import java.util.List;

/** Settings that cannot be used. Commands exit with 2. */
public final class SettingsException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SettingsException(String message) {
    super(message);
  }

  public SettingsException(List<String> problems) {
    super(String.join("\n", problems));
  }

  /** One line for each problem. */
  public List<String> problems() {
    return String.valueOf(getMessage()).lines().toList();
  }
}
