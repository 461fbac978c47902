package io.voltlake.check.audit;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The VoltDB table that a lake table should equal.
 *
 * @param servers {@code host[:port]}, or several separated by commas
 * @param key columns that are unique together, best those of an index
 * @param ignored columns to leave out of the comparison
 * @param patience how long to wait for rows in flight
 */
public record VoltSource(
    String servers,
    Login login,
    String table,
    List<String> key,
    List<String> ignored,
    int pageRows,
    Duration patience) {
  private static final Pattern NAME = Pattern.compile("\\p{L}[\\p{L}\\p{N}_$]*");

  /** A VoltDB user. Both parts are empty where security is off. */
  public record Login(String user, String password) {
    public static final Login NONE = new Login("", "");

    @Override
    public String toString() {
      return user;
    }
  }

  public VoltSource {
    table = name(table);
    key = key.stream().map(VoltSource::name).toList();
    ignored = ignored.stream().map(VoltSource::name).toList();
    if (key.isEmpty() || pageRows < 1) {
      throw new CannotAuditException("Give a key, and a page size of at least 1.");
    }
  }

  /** Names go into SQL, so nothing else may. */
  private static String name(String text) {
    if (!NAME.matcher(text.strip()).matches()) {
      throw new CannotAuditException("'" + text + "' is not the name of a table or a column.");
    }
    return text.strip().toLowerCase(Locale.ROOT);
  }
}
