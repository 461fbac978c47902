package io.voltlake.check.audit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The VoltDB table that a lake table should equal.
 *
 * @param servers {@code host[:port]}, or several separated by commas
 * @param key columns that are unique together, best those of an index; none to compare the table as
 *     a multiset of rows
 * @param ignored columns to leave out of the comparison
 * @param patience how long to wait for rows in flight
 * @param tls how to trust the servers, if they use TLS
 * @param showValues whether findings may quote the values of keys
 */
public record VoltSource(
    String servers,
    Login login,
    String table,
    List<String> key,
    List<String> ignored,
    int pageRows,
    Duration patience,
    Optional<Tls> tls,
    boolean showValues,
    HashKey hashKey) {
  private static final Pattern NAME = Pattern.compile("\\p{L}[\\p{L}\\p{N}_$]*");

  /** A VoltDB user. Both parts are empty where security is off. */
  public record Login(String user, String password) {
    public static final Login NONE = new Login("", "");

    @Override
    public String toString() {
      return user;
    }
  }

  /** A Java trust store that holds the servers' certificate or its issuer's. */
  public record Tls(Path trustStore, String password) {
    @Override
    public String toString() {
      return trustStore.toString();
    }
  }

  /** The key with which the lake's columns were hashed; empty if it is not known. */
  public record HashKey(String text) {
    @Override
    public String toString() {
      return "(hidden)";
    }
  }

  /** Without the key of hashed columns. */
  public VoltSource(
      String servers,
      Login login,
      String table,
      List<String> key,
      List<String> ignored,
      int pageRows,
      Duration patience,
      Optional<Tls> tls,
      boolean showValues) {
    this(servers, login, table, key, ignored, pageRows, patience, tls, showValues, new HashKey(""));
  }

  /** Without TLS, and with no values in the findings. */
  public VoltSource(
      String servers,
      Login login,
      String table,
      List<String> key,
      List<String> ignored,
      int pageRows,
      Duration patience) {
    this(servers, login, table, key, ignored, pageRows, patience, Optional.empty(), false);
  }

  public VoltSource {
    table = name(table);
    key = key.stream().map(VoltSource::name).toList();
    ignored = ignored.stream().map(VoltSource::name).toList();
    if (pageRows < 1) {
      throw new CannotAuditException("Give a page size of at least 1.");
    }
  }

  /** The same, with this key unless one was given. */
  VoltSource orByKey(List<String> other) {
    return key.isEmpty()
        ? new VoltSource(
            servers, login, table, other, ignored, pageRows, patience, tls, showValues, hashKey)
        : this;
  }

  /** Names go into SQL, so nothing else may. */
  private static String name(String text) {
    if (!NAME.matcher(text.strip()).matches()) {
      throw new CannotAuditException("'" + text + "' is not the name of a table or a column.");
    }
    return text.strip().toLowerCase(Locale.ROOT);
  }
}
