package io.voltlake.sink.config;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The values given for settings, read through their declarations. */
public final class Settings {
  private static final String STREAM_PREFIX = "stream.";

  private final Map<String, String> values = new HashMap<>();

  public Settings(Map<String, String> values) {
    values.forEach((key, value) -> this.values.put(canonical(key), value));
  }

  /** VoltDB's names have no case, so {@code stream.ORDERS.key} is {@code stream.orders.key}. */
  static String canonical(String key) {
    int end = key.startsWith(STREAM_PREFIX) ? key.indexOf('.', STREAM_PREFIX.length()) : -1;
    return end < 0 ? key : key.substring(0, end).toLowerCase(Locale.ROOT) + key.substring(end);
  }

  /** The value given, or else the default. */
  public <T> Optional<T> find(Setting<T> setting) {
    String text = values.getOrDefault(setting.key(), setting.defaultValue());
    return text == null || (text.isEmpty() && !setting.mayBeEmpty())
        ? Optional.empty()
        : Optional.of(setting.parse(setting.key(), text, false));
  }

  /** As {@link #find}, for a setting that must have a value. */
  public <T> T get(Setting<T> setting) {
    return find(setting)
        .orElseThrow(
            () ->
                new SettingsException(
                    "%s is not set. %s Give it in a --config file, or with --set."
                        .formatted(setting.key(), setting.help())));
  }

  /** These settings as one stream sees them, with its {@code stream.NAME.*} keys on top. */
  public Settings forStream(String stream) {
    Map<String, String> merged = new HashMap<>(values);
    merged.putAll(withPrefix(STREAM_PREFIX + stream.toLowerCase(Locale.ROOT) + "."));
    return new Settings(merged);
  }

  /** The streams that have settings of their own. */
  public Set<String> streams() {
    return withPrefix(STREAM_PREFIX).keySet().stream()
        .map(key -> key.replaceFirst("\\..*", ""))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The keys that start with a prefix, without it. */
  public Map<String, String> withPrefix(String prefix) {
    Map<String, String> found = new TreeMap<>();
    values.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            found.put(key.substring(prefix.length()), value);
          }
        });
    return found;
  }
}
