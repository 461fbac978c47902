package io.voltlake.sink.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** All declared settings: knows which keys exist, and which values they take. */
public final class Declarations {
  static final String VARIABLE_PREFIX = "VOLTLAKE_";
  private static final Pattern STREAM_KEY = Pattern.compile("(stream\\.[^.]+\\.)(.+)");

  private final Map<String, Setting<?>> byKey = new LinkedHashMap<>();

  public Declarations(List<Setting<?>> settings) {
    for (Setting<?> setting : settings) {
      Setting<?> earlier = byKey.put(setting.key(), setting);
      if (earlier != null && !earlier.equals(setting)) {
        throw new IllegalArgumentException(setting.key() + " is declared twice");
      }
    }
  }

  /** What is wrong with this key or its value, if anything. */
  public Optional<String> problem(String key, String value) {
    return keyProblem(key).or(() -> valueProblem(key, value, false));
  }

  /** The declaration that covers a key, be it exact, by prefix or for one stream. */
  public Optional<Setting<?>> find(String key) {
    Matcher stream = STREAM_KEY.matcher(key);
    String plain = stream.matches() ? stream.group(2) : key;
    return Optional.<Setting<?>>ofNullable(byKey.get(plain))
        .or(
            () ->
                byKey.values().stream()
                    .filter(setting -> setting.isPrefix() && plain.startsWith(setting.prefix()))
                    .max(Comparator.comparingInt(setting -> setting.key().length())));
  }

  Optional<String> keyProblem(String key) {
    Matcher stream = STREAM_KEY.matcher(key);
    String scope = stream.matches() ? stream.group(1) : "";
    String plain = key.substring(scope.length());
    Setting<?> setting = find(key).orElse(null);
    if (setting == null) {
      List<String> known =
          byKey.values().stream()
              .filter(other -> scope.isEmpty() || other.perStream())
              .map(Setting::key)
              .toList();
      return Optional.of(unknown(key, Spelling.nearest(plain, known).map(near -> scope + near)));
    }
    if (!scope.isEmpty() && !setting.perStream()) {
      return Optional.of(key + ": " + plain + " is the same for all streams; set it as " + plain);
    }
    if (!setting.isPrefix()) {
      return Optional.empty();
    }
    // kafka.* takes any key, so it would hide a misspelling of a declared key such as
    // kafka.group.id.
    List<String> exact = byKey.keySet().stream().filter(other -> !other.endsWith("*")).toList();
    return Spelling.typoOf(plain, exact).map(near -> unknown(key, Optional.of(scope + near)));
  }

  Optional<String> valueProblem(String key, String value, boolean hidden) {
    Setting<?> setting = find(key).orElse(null);
    if (setting == null) {
      return Optional.empty();
    }
    if (value.isEmpty() && !setting.mayBeEmpty()) {
      return Optional.ofNullable(setting.defaultValue())
          .filter(fallback -> !fallback.isEmpty())
          .map(fallback -> key + " is empty; give it a value, or remove it to get " + fallback);
    }
    try {
      setting.parse(key, value, hidden);
      return Optional.empty();
    } catch (SettingsException e) {
      return Optional.of(e.problems().get(0));
    }
  }

  /** The key that a variable such as VOLTLAKE_LAKE_URI sets. */
  Optional<String> keyOf(String variable) {
    String name = variable.substring(VARIABLE_PREFIX.length()).toLowerCase(Locale.ROOT);
    List<Setting<?>> longestFirst = new ArrayList<>(byKey.values());
    longestFirst.sort(Comparator.comparingInt(setting -> -setting.key().length()));
    for (Setting<?> setting : longestFirst) {
      if (name.equals(underscored(setting.key()))) {
        return Optional.of(setting.key());
      }
    }
    for (Setting<?> setting : longestFirst) {
      if (setting.isPrefix() && name.startsWith(underscored(setting.prefix()))) {
        String rest = name.substring(setting.prefix().length());
        return Optional.of(setting.prefix() + rest.replace('_', '.'));
      }
      Matcher stream =
          Pattern.compile("stream_(.+)_" + Pattern.quote(underscored(setting.key()))).matcher(name);
      if (setting.perStream() && stream.matches()) {
        return Optional.of("stream." + stream.group(1) + "." + setting.key());
      }
    }
    return Optional.empty();
  }

  List<String> variables() {
    return byKey.keySet().stream()
        .map(key -> VARIABLE_PREFIX + underscored(key).toUpperCase(Locale.ROOT))
        .toList();
  }

  private static String underscored(String key) {
    return key.replace('.', '_').replace('-', '_');
  }

  private static String unknown(String key, Optional<String> nearest) {
    // A line with no separator may be a stray secret, so only what looks like a key is shown.
    String shown = key.matches("[\\w.\\[\\]$*-]{1,100}") ? key : "this";
    return shown + " is not a setting" + nearest.map(near -> "; the nearest is " + near).orElse("");
  }
}
