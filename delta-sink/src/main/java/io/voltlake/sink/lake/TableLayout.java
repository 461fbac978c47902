package io.voltlake.sink.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.sink.columns.ColumnRules;
import io.voltlake.sink.columns.ColumnSettings;
import io.voltlake.sink.commit.Masking;
import io.voltlake.sink.commit.Partitioning;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableSpec;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.maintenance.Retention;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** What the settings say of one table: where it is, and what it must look like. */
final class TableLayout {
  private final Settings settings;
  private final TableId id;

  TableLayout(Settings settings, TableId id) {
    this.settings = settings.forStream(id.stream());
    this.id = id;
  }

  Settings settings() {
    return settings;
  }

  /** The table's location, if it has one outside the lake's directory. */
  Optional<String> ownLocation() {
    return streamLocation().map(id::beside);
  }

  /** The table's directory under the lake's. */
  String directory() {
    return id.beside(streamTableName());
  }

  /** Where the lake keeps its record of whichever table is at this place. */
  String recordKey() {
    String name =
        ownLocation()
            .map(location -> "_" + UUID.nameUUIDFromBytes(location.getBytes(UTF_8)))
            .orElseGet(this::directory);
    return TableRecord.key(name);
  }

  private Optional<String> streamLocation() {
    return settings
        .find(LakeSettings.TABLE_LOCATION)
        .map(location -> location.replaceFirst("/+$", ""));
  }

  private String streamTableName() {
    return streamLocation()
        .map(location -> location.substring(location.lastIndexOf('/') + 1))
        .or(() -> settings.find(LakeSettings.TABLE_NAME))
        .orElse(id.stream());
  }

  void checkName() throws Refusal {
    if (id.kind() == TableId.Kind.CUTS) {
      return; // Its name is ours, so the team's rule for names does not apply.
    }
    String name = streamTableName();
    String shown = id.stream().replaceAll("\\p{Cntrl}", "?");
    String fix = "Set stream." + shown + ".table.name.";
    if (streamLocation().isEmpty() && !LakeSettings.NAME.matcher(name).matches()) {
      throw Refusal.incompatible(
          "stream '%s': a table's name %s. %s".formatted(shown, LakeSettings.NAME_RULE, fix));
    }
    Optional<Pattern> rule = settings.find(LakeSettings.TABLE_NAME_PATTERN);
    if (rule.isPresent() && !rule.get().matcher(name).matches()) {
      throw Refusal.incompatible(
          "stream '%s': the table name '%s' does not match table.name.pattern=%s. %s"
              .formatted(shown, name, rule.get(), fix));
    }
  }

  TableSpec spec() {
    Map<String, String> properties = new HashMap<>(Retention.properties(settings));
    settings
        .find(LakeSettings.ENVIRONMENT)
        .ifPresent(name -> properties.put("voltlake.environment", name));
    settings.find(LakeSettings.OWNER).ifPresent(name -> properties.put("voltlake.owner", name));
    boolean mirror = id.kind() == TableId.Kind.MIRROR;
    boolean derived = mirror || id.kind() == TableId.Kind.CUTS || id.kind() == TableId.Kind.ERASED;
    if (derived) {
      properties.put(TableDefinition.FORMAT, "2");
    }
    Partitioning fixed = derived ? Partitioning.NONE : Partitioning.BY_EXPORT_DATE;
    boolean own = id.kind() == TableId.Kind.STREAM;
    return new TableSpec(
        id,
        settings.get(LakeSettings.SOURCE),
        own ? settings.get(LakeSettings.PARTITION_BY) : fixed,
        own ? ColumnSettings.names(settings, ColumnSettings.EXCLUDE) : Set.of(),
        mirror ? Retention.defaultsOfMirrors() : Retention.defaults(),
        properties,
        settings.get(LakeSettings.FOREIGN_CHANGES) == LakeSettings.ForeignChanges.HALT,
        own || mirror ? new ColumnRules(id.stream(), settings) : Masking.NONE);
  }
}
