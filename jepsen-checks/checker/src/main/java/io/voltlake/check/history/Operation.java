package io.voltlake.check.history;

import java.util.Locale;

/**
 * One line of a history.
 *
 * @param time nanoseconds since the run began
 */
public record Operation(long time, String process, Type type, String function, Entries value) {
  public static final String WRITE = "write";
  public static final String DB_READ = "db-read";
  public static final String EXPORT_READ = "export-read";
  public static final String NEMESIS = "nemesis";

  /** A call, or one of its three outcomes. After {@code INFO} it may or may not take effect. */
  public enum Type {
    INVOKE,
    OK,
    FAIL,
    INFO;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
