package io.voltlake.sink.text;

import io.voltlake.connector.row.Schema;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.ddl.DdlParser;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The versions of a database's DDL, each holding from a declared export time. Immutable. */
public final class SchemaHistory {
  private final NavigableMap<Long, Map<String, Relation>> versions = new TreeMap<>();
  private final Duration tolerance;
  private Map<String, String> unreadable = Map.of();
  private Optional<CatalogSchemas> catalog = Optional.empty();

  private SchemaHistory(Duration tolerance) {
    this.tolerance = tolerance;
  }

  /** Reads the files that the settings name; with none, the history declares nothing. */
  public static SchemaHistory load(Settings settings) {
    NavigableMap<Long, Path> files = new TreeMap<>();
    settings.find(TextSettings.SCHEMA_DDL).ifPresent(file -> files.put(Long.MIN_VALUE, file));
    settings
        .find(TextSettings.SCHEMA_CHANGES)
        .orElseGet(TreeMap::new)
        .forEach(
            (from, file) -> files.put(ChronoUnit.MILLIS.between(Instant.EPOCH, from) * 1000, file));
    SchemaHistory history = new SchemaHistory(settings.get(TextSettings.SCHEMA_TOLERANCE));
    DdlParser parser = new DdlParser();
    files.forEach((from, file) -> history.add(from, new Ddl(parser.run(file)).relations()));
    history.unreadable = parser.unreadable();
    return history;
  }

  /** This history, with VoltDB's catalog for the columns of the streams that it lacks. */
  public SchemaHistory orElse(Optional<CatalogSchemas> seen) {
    SchemaHistory both = new SchemaHistory(tolerance);
    both.versions.putAll(versions);
    both.unreadable = unreadable;
    both.catalog = seen;
    return both;
  }

  private void add(long fromMicros, Collection<Relation> relations) {
    versions.put(fromMicros, relations.stream().collect(Collectors.toMap(Relation::name, r -> r)));
  }

  /** Every version of every stream and table, oldest first. */
  public List<Relation> relations() {
    return versions.values().stream().flatMap(version -> version.values().stream()).toList();
  }

  public boolean declares(String stream) {
    return latest(stream).isPresent();
  }

  /** The stream or table in the last version that has it. */
  public Optional<Relation> latest(String name) {
    return versions.descendingMap().values().stream()
        .map(relations -> relations.get(name.toLowerCase(Locale.ROOT)))
        .filter(Objects::nonNull)
        .findFirst();
  }

  /**
   * The stream's columns over time; empty if no version declares it.
   *
   * @throws SettingsException if its definition could not be read
   */
  public Optional<StreamVersions> versionsOf(String stream) {
    String fault = unreadable.get(stream.toLowerCase(Locale.ROOT));
    if (fault != null) {
      throw new SettingsException(
          "the columns of %s are unknown: %s. Give them in a CREATE STREAM %1$s (...) at the end of the DDL file"
              .formatted(stream, fault));
    }
    List<StreamVersions.Version> found = new ArrayList<>();
    versions.forEach(
        (from, relations) -> {
          Relation relation = relations.get(stream.toLowerCase(Locale.ROOT));
          Schema schema = relation == null ? null : Schema.ofStream(relation.columns());
          if (found.isEmpty() || !Objects.equals(schema, found.get(found.size() - 1).schema())) {
            found.add(new StreamVersions.Version(from, schema));
          }
        });
    return latest(stream)
        .map(any -> new StreamVersions(found, tolerance, "the DDL"))
        .or(() -> catalog.flatMap(seen -> seen.versionsOf(stream.toLowerCase(Locale.ROOT))));
  }
}
