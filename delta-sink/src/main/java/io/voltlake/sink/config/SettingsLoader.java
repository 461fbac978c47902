package io.voltlake.sink.config;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Merges the sources of settings, and collects every problem instead of stopping at the first. */
public final class SettingsLoader {
  private static final String ENVIRONMENT = "environment";
  private static final Set<String> NOT_SETTINGS =
      Set.of("VOLTLAKE_CONFIG", "VOLTLAKE_ENV", "VOLTLAKE_HOME");

  private final Declarations declarations;
  private final Sources sources;
  private final Map<String, Assignment> merged = new LinkedHashMap<>();
  private final List<String> problems = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  private SettingsLoader(Declarations declarations, Sources sources) {
    this.declarations = declarations;
    this.sources = sources;
  }

  /**
   * Loads and checks all keys.
   *
   * @param isRule the keys that, once a file has one, no variable or option may change
   * @param needsSecrets false where secrets are rightly absent, as in a CI step
   */
  public static Loaded load(
      Declarations declarations, Sources sources, Predicate<String> isRule, boolean needsSecrets) {
    SettingsLoader loader = new SettingsLoader(declarations, sources);
    loader.mergeFiles();
    loader.mergeOverrides(isRule);
    loader.nameEnvironment();
    return loader.resolve(needsSecrets);
  }

  private void mergeFiles() {
    Path path = sources.file();
    String environment = sources.environment();
    if (environment != null && !environment.matches("[\\w-]+")) {
      throw new SettingsException(
          "--env " + environment + ": expected a name of letters, digits, - and _, such as qa");
    }
    if (path == null) {
      return;
    }
    try {
      ConfigFile file = new ConfigFile(path, problems);
      file.base().forEach(this::merge);
      if (environment != null) {
        file.overlay(environment, problems).forEach(this::merge);
      }
      for (Assignment other : file.overlaysOtherThan(environment)) {
        declarations.keyProblem(other.key()).ifPresent(problem -> report(other, problem));
      }
    } catch (IOException e) {
      throw new SettingsException("--config: " + e.getMessage());
    }
  }

  private void mergeOverrides(Predicate<String> isRule) {
    Map<String, Assignment> filed = Map.copyOf(merged);
    Set<Setting<?>> rules = new HashSet<>();
    filed.keySet().stream()
        .filter(isRule)
        .forEach(key -> declarations.find(key).ifPresent(rules::add));
    List<Assignment> overrides = variables();
    for (String pair : sources.overrides()) {
      int equals = pair.indexOf('=');
      if (equals < 1) {
        problems.add("--set takes key=value, as in --set lake.uri=/data/lake");
      } else {
        overrides.add(
            Assignment.tidy(pair.substring(0, equals), pair.substring(equals + 1), "--set"));
      }
    }
    for (Assignment override : overrides) {
      if (declarations.find(override.key()).filter(rules::contains).isPresent()) {
        report(override, override.key() + " is a rule of " + sources.file() + "; change it there");
      } else {
        merge(override);
      }
    }
  }

  private List<Assignment> variables() {
    List<Assignment> found = new ArrayList<>();
    for (Map.Entry<String, String> variable : new TreeMap<>(sources.variables()).entrySet()) {
      String name = variable.getKey();
      if (!name.startsWith(Declarations.VARIABLE_PREFIX) || NOT_SETTINGS.contains(name)) {
        continue;
      }
      Optional<String> key = declarations.keyOf(name);
      if (key.isPresent()) {
        found.add(Assignment.tidy(key.get(), variable.getValue(), name));
      } else {
        // An unknown variable is only noted, because Kubernetes sets VOLTLAKE_PORT and others
        // for a service named voltlake.
        Spelling.typoOf(name, declarations.variables())
            .ifPresentOrElse(
                near -> problems.add(name + " is not a setting; the nearest is " + near),
                () -> notes.add(name + " is not a setting, and is ignored"));
      }
    }
    return found;
  }

  private void nameEnvironment() {
    String name = sources.environment();
    if (name != null) {
      Assignment given = merged.put(ENVIRONMENT, new Assignment(ENVIRONMENT, name, "--env"));
      if (given != null && !given.value().equals(name)) {
        report(
            given, "environment=" + given.value() + " contradicts --env " + name + "; remove it");
      }
    }
  }

  private void merge(Assignment assignment) {
    declarations
        .keyProblem(assignment.key())
        .ifPresentOrElse(
            problem -> report(assignment, problem),
            () -> merged.put(Settings.canonical(assignment.key()), assignment));
  }

  private Loaded resolve(boolean needsSecrets) {
    Map<String, String> values = new HashMap<>();
    Set<String> rejected = new HashSet<>(merged.keySet());
    merged.forEach(
        (key, given) -> {
          try {
            String value = References.resolve(given.value(), sources.variables());
            declarations
                .valueProblem(key, value, References.in(given.value()))
                .ifPresentOrElse(problem -> report(given, problem), () -> values.put(key, value));
          } catch (IOException e) {
            if (isSecret(key) && !needsSecrets) {
              notes.add(key + " was not checked: " + e.getMessage());
            } else {
              report(given, key + ": " + e.getMessage());
            }
          }
        });
    rejected.removeAll(values.keySet());
    Map<String, String> shown = new TreeMap<>();
    merged.forEach((key, given) -> shown.put(key, show(given)));
    shown.keySet().removeAll(rejected);
    return new Loaded(
        new Settings(values), List.copyOf(problems), List.copyOf(notes), rejected, shown);
  }

  /** As it was typed, so that a reference shows its name and not its value. */
  private String show(Assignment given) {
    return isSecret(given.key()) ? "(hidden)" : Setting.withoutPasswords(given.value());
  }

  private boolean isSecret(String key) {
    return declarations.find(key).filter(Setting::secret).isPresent();
  }

  private void report(Assignment assignment, String problem) {
    problems.add(assignment.origin() + ": " + problem);
  }
}
