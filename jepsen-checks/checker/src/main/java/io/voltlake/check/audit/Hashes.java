package io.voltlake.check.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.voltlake.check.table.DeltaTable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.voltdb.types.TimestampType;

/** Hashes VoltDB's values as a table has stored them. docs/personal-data.md defines their text. */
final class Hashes {
  static final Hashes NONE = new Hashes(Set.of(), Set.of(), null);

  private static final DateTimeFormatter MILLISECONDS =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  private final Set<String> hashed;
  private final Set<String> incomparable;
  private final @Nullable HashFunction hmac;

  private Hashes(Set<String> hashed, Set<String> incomparable, @Nullable HashFunction hmac) {
    this.hashed = hashed;
    this.incomparable = incomparable;
    this.hmac = hmac;
  }

  /** {@code key} is empty if it was not given. */
  static Hashes of(DeltaTable table, String key) {
    return of(table.properties(), key);
  }

  static Hashes of(Map<String, String> properties, String key) {
    Set<String> hashed = marked(properties, "voltlake.hashed.");
    if (hashed.isEmpty() || key.isEmpty()) {
      return new Hashes(Set.of(), hashed, null);
    }
    HashFunction hmac = Hashing.hmacSha256(key.getBytes(UTF_8));
    if (!hmac.hashString("voltlake.hash.key", UTF_8)
        .toString()
        .startsWith(properties.getOrDefault("voltlake.hash.key", ""))) {
      throw new CannotAuditException(
          "The table was hashed with another key than VOLTLAKE_HASH_KEY.");
    }
    return new Hashes(hashed, marked(properties, "voltlake.clear."), hmac);
  }

  private static Set<String> marked(Map<String, String> properties, String prefix) {
    return properties.keySet().stream()
        .filter(name -> name.startsWith(prefix))
        .map(name -> name.substring(prefix.length()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The hashed columns for which we lack the key, or which still hold some values in clear. */
  Set<String> incomparable() {
    return incomparable;
  }

  /** What would make them comparable. */
  String advice() {
    return hmac == null
        ? "Set VOLTLAKE_HASH_KEY."
        : "Some values are still in clear; run voltlake hash.";
  }

  /** A row of these columns as the table holds it. */
  Object[] apply(List<String> columns, Object[] values) {
    if (hmac == null) {
      return values;
    }
    Object[] stored = values.clone();
    for (int i = 0; i < stored.length; i++) {
      if (stored[i] != null && hashed.contains(columns.get(i))) {
        stored[i] = hmac.hashString(text(stored[i]), UTF_8).toString();
      }
    }
    return stored;
  }

  private static String text(Object value) {
    if (value instanceof TimestampType time) {
      return MILLISECONDS.format(Instant.ofEpochMilli(time.getTime() / 1000));
    } else if (value instanceof Double real && Double.isFinite(real)) {
      return RowFormat.text(new BigDecimal(NumberOutput.toString(real, true)));
    }
    return RowFormat.text(value);
  }
}
