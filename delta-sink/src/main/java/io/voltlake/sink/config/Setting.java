package io.voltlake.sink.config;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a setting. Its parser throws IllegalArgumentException with the reason.
 *
 * @param key the name; one that ends in {@code .*} stands for all keys with that prefix
 * @param perStream whether {@code stream.NAME.key} overrides it for one stream
 */
public record Setting<T>(
    String key,
    String type,
    @Nullable String defaultValue,
    String help,
    Function<String, T> parser,
    boolean perStream,
    boolean secret) {
  private static final String OR_EMPTY = ", or empty";
  private static final Pattern QUANTITY = Pattern.compile("(\\d{1,12})\\h*([a-z]*)");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
  private static final Map<String, Long> BYTES =
      Map.of("", 1L, "kb", 1L << 10, "mb", 1L << 20, "gb", 1L << 30);

  public static <T> Setting<T> of(
      String key, String type, String help, Function<String, T> parser) {
    return new Setting<>(key, type, null, help, parser, false, false);
  }

  public static Setting<String> text(String key, String help) {
    return of(key, "text", help, text -> text);
  }

  public static Setting<Path> path(String key, String help) {
    return of(key, "path", help, Path::of);
  }

  public static Setting<Integer> count(String key, String help) {
    return of(key, "number", help, text -> Math.toIntExact(quantity(text, Map.of("", 1L), "100")));
  }

  public static Setting<Duration> duration(String key, String help) {
    return of(
        key,
        "duration",
        help,
        text -> Duration.ofMillis(quantity(text, MILLIS, "250ms, 10s, 5m, 6h or 7d")));
  }

  public static Setting<Long> size(String key, String help) {
    return of(key, "size", help, text -> quantity(text, BYTES, "512KB, 128MB or 1GB"));
  }

  public static Setting<Boolean> flag(String key, String help) {
    return oneOf(key, help, List.of(true, false));
  }

  public static <E extends Enum<E>> Setting<E> choice(String key, Class<E> choices, String help) {
    return oneOf(key, help, List.of(choices.getEnumConstants()));
  }

  public static Setting<InetSocketAddress> address(String key, String help) {
    return of(
        key,
        "host:port",
        help,
        text -> {
          int colon = text.lastIndexOf(':');
          if (colon < 1 || !text.substring(colon + 1).matches("\\d{1,5}")) {
            throw new IllegalArgumentException("expected host:port, such as 127.0.0.1:7117");
          }
          int port = Integer.parseInt(text.substring(colon + 1));
          if (port > 65_535) {
            throw new IllegalArgumentException("a port is at most 65535");
          }
          return new InetSocketAddress(text.substring(0, colon), port);
        });
  }

  public Setting<T> withDefault(String value) {
    return new Setting<>(key, type, value, help, parser, perStream, secret);
  }

  /** Lets the value be empty, as VoltDB's exporters do for theirs. It then means {@code text}. */
  public Setting<T> whenEmpty(String text) {
    Function<String, T> filled = given -> parser.apply(given.isEmpty() ? text : given);
    return new Setting<>(key, type + OR_EMPTY, defaultValue, help, filled, perStream, secret);
  }

  boolean mayBeEmpty() {
    return type.endsWith(OR_EMPTY);
  }

  public Setting<T> forEachStream() {
    return new Setting<>(key, type, defaultValue, help, parser, true, secret);
  }

  public Setting<T> asSecret() {
    return new Setting<>(key, type, defaultValue, help, parser, perStream, true);
  }

  /** Narrows the values allowed; {@code rule} says which are, as in "must be at least 1s". */
  public Setting<T> requiring(Predicate<T> allowed, String rule) {
    Function<String, T> checked =
        text -> {
          T value = parser.apply(text);
          if (!allowed.test(value)) {
            throw new IllegalArgumentException(rule);
          }
          return value;
        };
    return new Setting<>(key, type, defaultValue, help, checked, perStream, secret);
  }

  /** Whether this stands for all keys that start with {@link #prefix}. */
  public boolean isPrefix() {
    return key.endsWith(".*");
  }

  public String prefix() {
    return isPrefix() ? key.substring(0, key.length() - 1) : key;
  }

  /** Parses what was given as {@code name}. A secret or hidden value stays out of the message. */
  T parse(String name, String text, boolean hidden) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException | ArithmeticException e) {
      String reason =
          e instanceof ArithmeticException ? "too large" : String.valueOf(e.getMessage());
      String problem =
          secret || hidden
              ? name + ": " + reason.replace(text, "the value")
              : name + "=" + text + ": " + reason;
      throw new SettingsException(withoutPasswords(problem).replaceAll("\\s*\\R\\s*", " "));
    }
  }

  /** A password in a URL is a secret under any key. */
  public static String withoutPasswords(String text) {
    // In Azure, what comes before the @ is a container's name, and sig is a SAS token's secret.
    return text.replaceAll("://(?![a-z0-9-]+@[a-z0-9]+\\.(dfs|blob)\\.)[^\\s@]+@", "://...@")
        .replaceAll("([?&]sig=)[^\\s&]+", "$1...");
  }

  private static <T> Setting<T> oneOf(String key, String help, List<T> choices) {
    Map<String, T> byName = new LinkedHashMap<>();
    choices.forEach(
        choice -> byName.put(choice.toString().toLowerCase(Locale.ROOT).replace('_', '-'), choice));
    String names = String.join(", ", byName.keySet());
    return of(
        key,
        names,
        help,
        text ->
            Optional.ofNullable(byName.get(text.toLowerCase(Locale.ROOT)))
                .orElseThrow(() -> new IllegalArgumentException("expected one of " + names)));
  }

  private static long quantity(String text, Map<String, Long> units, String examples) {
    Matcher parts = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
    Long unit = parts.matches() ? units.get(parts.group(2)) : null;
    if (unit == null) {
      throw new IllegalArgumentException("expected a value such as " + examples);
    }
    return Math.multiplyExact(Long.parseLong(parts.group(1)), unit);
  }
}
