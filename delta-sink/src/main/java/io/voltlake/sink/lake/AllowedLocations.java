package io.voltlake.sink.lake;

import static java.util.Objects.requireNonNull;

import io.voltlake.sink.config.Setting;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.storage.StorageSettings;
import io.voltlake.sink.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps each environment inside its own locations, so that QA cannot write to production. */
public final class AllowedLocations {
  public static final Setting<String> SETTING =
      Setting.text(
          "allowed.locations.*",
          "For the environment named by *, the locations that it may use, separated by commas."
              + " Once one environment has a list, each needs one.");

  private static final Pattern BUCKET = Pattern.compile("(?is)s3a?:/*(.*)");
  private static final Pattern AZURE = Pattern.compile("(?is)(?:abfs|wasb)s?:/*([^/]*)(.*)");
  private static final String PREFIX = SETTING.prefix();

  /** A place that one environment may use, as a path that ends in a slash. */
  private record Root(String environment, String path) {}

  private AllowedLocations() {}

  /** Every location in these settings that their environment may not use. */
  public static List<String> problems(Settings settings) {
    Map<String, String> allowed = settings.withPrefix(PREFIX);
    if (allowed.isEmpty()) {
      return List.of();
    }
    String environment = settings.find(LakeSettings.ENVIRONMENT).orElse("");
    if (!allowed.containsKey(environment)) {
      return List.of(
          "%s* names the environments %s, but this is %s; choose one with --env"
              .formatted(
                  PREFIX,
                  String.join(", ", allowed.keySet()),
                  environment.isEmpty() ? "none of them" : environment));
    }
    List<String> problems = new ArrayList<>();
    locations(settings)
        .forEach(
            (key, location) -> {
              String shown = key + "=" + Setting.withoutPasswords(location);
              refusal(location, environment, allowed)
                  .ifPresent(why -> problems.add(shown + ": " + why));
            });
    return problems;
  }

  /** The lake, and each table that has a place of its own, by the key that names it. */
  public static Map<String, String> locations(Settings settings) {
    Map<String, String> locations = new LinkedHashMap<>();
    settings
        .find(StorageSettings.LAKE_URI)
        .ifPresent(lake -> locations.put(StorageSettings.LAKE_URI.key(), lake));
    for (String stream : settings.streams()) {
      settings
          .forStream(stream)
          .find(LakeSettings.TABLE_LOCATION)
          .ifPresent(
              table ->
                  locations.put(
                      "stream." + stream + "." + LakeSettings.TABLE_LOCATION.key(), table));
    }
    return locations;
  }

  private static Optional<String> refusal(
      String location, String environment, Map<String, String> allowed) {
    try {
      String path = canonical(location);
      List<Root> roots = roots(allowed);
      // Where one environment's place lies inside another's, the inner one decides.
      Optional<Root> owner =
          roots.stream()
              .filter(root -> path.startsWith(root.path()))
              .max(
                  Comparator.<Root>comparingInt(root -> root.path().length())
                      .thenComparing(root -> root.environment().equals(environment)));
      if (owner.filter(root -> root.environment().equals(environment)).isPresent()) {
        return roots.stream()
            .filter(root -> root.path().startsWith(path))
            .filter(root -> !roots.contains(new Root(environment, root.path())))
            .findFirst()
            .map(
                root ->
                    "this holds %s, which belongs to %s"
                        .formatted(root.path(), root.environment()));
      }
      return Optional.of(
          owner.map(root -> "this belongs to " + root.environment() + "; ").orElse("")
              + "%s may only use %s (%s%s)"
                  .formatted(environment, allowed.get(environment), PREFIX, environment));
    } catch (IOException | IllegalArgumentException | SettingsException e) {
      return Optional.of("cannot be compared with " + PREFIX + "*: " + e.getMessage());
    }
  }

  private static List<Root> roots(Map<String, String> allowed) throws IOException {
    List<Root> roots = new ArrayList<>();
    for (Map.Entry<String, String> list : allowed.entrySet()) {
      for (String location : list.getValue().split(",", -1)) {
        if (!location.isBlank()) {
          roots.add(new Root(list.getKey(), canonical(location.strip())));
        }
      }
    }
    return roots;
  }

  /** One spelling for each place, whatever its scheme, dots, slashes and symbolic links. */
  private static String canonical(String location) throws IOException {
    Matcher bucket = BUCKET.matcher(location);
    if (bucket.matches()) {
      return "s3:/" + Path.of("/" + bucket.group(1)).normalize() + "/";
    }
    Matcher azure = AZURE.matcher(location);
    if (azure.matches()) {
      // An account's blob host and its dfs host serve the same files.
      String container = azure.group(1).toLowerCase(Locale.ROOT).replace(".blob.", ".dfs.");
      return "abfss:/" + Path.of("/" + container + "/" + azure.group(2)).normalize() + "/";
    }
    Path given;
    try (ObjectStore store = Stores.open(location, new Settings(Map.of()))) {
      given = Path.of(store.uri(""));
    }
    Path real = requireNonNull(given.getRoot());
    for (Path name : given) {
      real = real.resolve(name);
      real = Files.exists(real) ? real.toRealPath() : real;
    }
    return real.getParent() == null ? real.toString() : real + "/";
  }
}
