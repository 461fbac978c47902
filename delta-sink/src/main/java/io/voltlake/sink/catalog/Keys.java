package io.voltlake.sink.catalog;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.text.Ddl;
import io.voltlake.sink.text.Relation;
import io.voltlake.sink.text.SchemaHistory;
import io.voltlake.sink.volt.VoltDatabase;
import io.voltlake.sink.volt.VoltSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the key of each stream's current-state view: in its settings, the DDL or VoltDB's catalog.
 */
public final class Keys {
  private static final List<String> CHANGES =
      List.of("insert", "update_old", "update_new", "delete");

  private final Settings settings;
  private final SchemaHistory ddl;
  private final Consumer<String> warnings;
  private @Nullable Ddl catalog;

  public Keys(Settings settings, Consumer<String> warnings) {
    this.settings = settings;
    this.ddl = SchemaHistory.load(settings);
    this.warnings = warnings;
  }

  /** The key of a stream whose table has these columns; empty if it gets no view. */
  public List<String> of(String stream, List<String> columns) {
    Optional<Relation> table =
        ddl.latest(stream).or(() -> inVoltDb(stream)).filter(Relation::implicitStream);
    Optional<List<String>> given = settings.forStream(stream).find(CatalogSettings.VIEW_KEY);
    // A table that exports only deletes or migrations never shows which rows it holds.
    List<String> key =
        given
            .or(() -> table.filter(Keys::exportsArrivals).map(Relation::primaryKey))
            .orElse(List.of());
    List<String> absent = key.stream().filter(column -> !columns.contains(column)).toList();
    if (!absent.isEmpty()) {
      String problem =
          "%s has no column %s. Set stream.%s.view.key to some of: %s"
              .formatted(stream, String.join(", ", absent), stream, String.join(", ", columns));
      if (given.isPresent()) {
        throw new SettingsException(problem);
      }
      warnings.accept("No current-state view: " + problem);
      return List.of();
    }
    if (!key.isEmpty()) {
      table.ifPresent(this::warnOfUnseenChanges);
    }
    return key;
  }

  /** As {@link #of}, and says why if the stream has no key. */
  List<String> explained(String stream, List<String> columns) {
    List<String> key = of(stream, columns);
    if (key.isEmpty()) {
      whyNoKey(stream)
          .ifPresent(
              reason ->
                  warnings.accept("No current-state view of %s: %s".formatted(stream, reason)));
    }
    return key;
  }

  private Optional<String> whyNoKey(String stream) {
    Relation table = ddl.latest(stream).or(() -> inVoltDb(stream)).orElse(null);
    String name = "stream." + stream + ".view.key";
    if (table == null) {
      return Optional.of("its key is not known. Set volt.servers, schema.ddl or " + name + ".");
    } else if (table.kind() == Relation.Kind.STREAM) {
      return Optional.of("it is a stream, whose rows have no key unless " + name + " gives one.");
    } else if (!exportsArrivals(table)) {
      return Optional.of("it exports neither inserts nor updates.");
    }
    return Optional.of("it has no primary key. Set " + name + ".")
        .filter(reason -> table.primaryKey().isEmpty());
  }

  private Optional<Relation> inVoltDb(String stream) {
    if (!VoltSettings.isConnected(settings)) {
      return Optional.empty();
    } else if (catalog == null) {
      try (VoltDatabase volt = new VoltDatabase(settings)) {
        catalog = Ddl.parse(volt.ddl());
      } catch (IOException e) {
        throw new UncheckedIOException(
            new IOException("the key of %s is unknown: %s".formatted(stream, e.getMessage()), e));
      }
    }
    return catalog.find(stream);
  }

  private static boolean exportsArrivals(Relation table) {
    return table.triggers().contains("insert") || table.triggers().contains("update_new");
  }

  private void warnOfUnseenChanges(Relation table) {
    List<String> unseen =
        CHANGES.stream().filter(change -> !table.triggers().contains(change)).toList();
    if (!unseen.isEmpty()) {
      warnings.accept(
          "%s does not export %s, so its view misses those changes. Export it ON INSERT, UPDATE, DELETE."
              .formatted(table.name(), String.join(", ", unseen)));
    }
  }
}
