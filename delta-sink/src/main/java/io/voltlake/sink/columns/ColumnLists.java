package io.voltlake.sink.columns;

import io.voltlake.connector.row.Column;
import io.voltlake.sink.config.Setting;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.config.Spelling;
import io.voltlake.sink.text.Relation;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Checks {@code columns.exclude} and {@code columns.hash} against the columns that DDL declares.
 */
public final class ColumnLists {
  static final List<Setting<Set<String>>> BOTH =
      List.of(ColumnSettings.EXCLUDE, ColumnSettings.HASH);

  private ColumnLists() {}

  /** What is wrong whatever the columns are. {@code stream} are one stream's settings. */
  static Optional<String> contradiction(Settings stream, List<String> primaryKey) {
    Set<String> excluded = ColumnSettings.names(stream, ColumnSettings.EXCLUDE);
    if (!ColumnSettings.names(stream, ColumnSettings.HASH).isEmpty()
        && stream.find(ColumnSettings.KEY).isEmpty()) {
      return Optional.of(
          "columns.hash needs hash.key, a secret of at least 32 bytes. 'openssl rand -hex 32' makes one.");
    }
    return stream.find(ColumnSettings.VIEW_KEY).orElse(primaryKey).stream()
        .filter(excluded::contains)
        .findFirst()
        .map(
            name ->
                "columns.exclude leaves out %s, which is part of the key, so different rows would pass for one. List it in columns.hash instead."
                    .formatted(name));
  }

  /** Refuses settings that contradict each other. It reads no file. */
  public static void check(Settings settings) {
    check(settings, List.of());
  }

  /**
   * Also refuses names that match no column, where the columns are known.
   *
   * @param declared every version of every stream and table, so that a dropped column counts
   */
  public static void check(Settings settings, List<Relation> declared) {
    Set<String> problems = new LinkedHashSet<>();
    contradiction(settings, List.of()).ifPresent(problems::add);
    Set<String> streams = new TreeSet<>(settings.streams());
    declared.stream().filter(Relation::exported).map(Relation::name).forEach(streams::add);
    for (String stream : streams) {
      contradiction(settings.forStream(stream), primaryKey(stream, declared))
          .filter(problem -> !problems.contains(problem))
          .ifPresent(problem -> problems.add("stream " + stream + ": " + problem));
    }
    for (Setting<Set<String>> list : BOTH) {
      unknown(list.key(), settings.find(list), columns(declared, relation -> true), problems);
      for (String stream : settings.streams()) {
        if (isOwn(settings, stream, list)) {
          unknown(
              "stream." + stream + "." + list.key(),
              settings.forStream(stream).find(list),
              columns(declared, relation -> relation.name().equals(stream)),
              problems);
        }
      }
    }
    if (!problems.isEmpty()) {
      throw new SettingsException(String.join("\n", problems));
    }
  }

  private static void unknown(
      String key, Optional<Set<String>> names, Set<String> columns, Set<String> problems) {
    for (String name : new TreeSet<>(names.orElse(Set.of()))) {
      if (!columns.isEmpty()
          && !columns.contains(name)
          && !name.endsWith(ColumnSettings.OPTIONAL)) {
        problems.add(noSuchColumn(key, name, columns));
      }
    }
  }

  static String noSuchColumn(String key, String name, Collection<String> columns) {
    return "%s names %s, but there is no such column.%s If it was dropped, or is still to be added, write it as %s?"
        .formatted(
            key,
            name,
            Spelling.nearest(name, columns)
                .map(nearest -> " Did you mean " + nearest + "?")
                .orElse(""),
            name);
  }

  /** Whether a stream has a list of its own, and not the one that all streams share. */
  static boolean isOwn(Settings settings, String stream, Setting<?> list) {
    return settings.withPrefix("stream." + stream + ".").containsKey(list.key());
  }

  static Set<String> columns(List<Relation> declared, Predicate<Relation> chosen) {
    return declared.stream()
        .filter(chosen)
        .flatMap(relation -> relation.columns().stream())
        .map(Column::name)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  static List<String> primaryKey(String stream, List<Relation> declared) {
    return declared.stream()
        .filter(relation -> relation.name().equals(stream))
        .reduce((older, newer) -> newer)
        .filter(Relation::implicitStream)
        .map(Relation::primaryKey)
        .orElse(List.of());
  }
}
