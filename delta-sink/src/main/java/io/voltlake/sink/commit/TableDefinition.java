package io.voltlake.sink.commit;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A table's columns and properties.
 *
 * @param schema the columns in the data files
 * @param foreignColumns columns that another engine added, of types that we cannot carry
 */
public record TableDefinition(
    Schema schema,
    List<String> partitionColumns,
    List<String> foreignColumns,
    Map<String, String> properties) {
  public static final String FORMAT = "voltlake.format";
  public static final String SOURCE = "voltlake.source";
  public static final String STREAM = "voltlake.stream";
  public static final String KIND = "voltlake.kind";
  public static final String MIRROR_KEY = "voltlake.mirror.key";
  public static final String PARTITION_BY = "voltlake.partition.by";

  private static final String ASIDE = "voltlake.aside.";
  private static final List<String> FORMATS = List.of("1", "2");

  public TableDefinition {
    partitionColumns = List.copyOf(partitionColumns);
    foreignColumns = List.copyOf(foreignColumns);
    properties = Collections.unmodifiableMap(new TreeMap<>(properties));
  }

  /** Whether some Voltlake made this table. */
  public boolean isOurs() {
    return properties.containsKey(FORMAT);
  }

  /** The stored format, or 0 if it is not one that this release knows. */
  public int format() {
    return FORMATS.indexOf(properties.getOrDefault(FORMAT, "")) + 1;
  }

  /** This definition at stored format 2, which releases that know only format 1 refuse. */
  public TableDefinition atFormat2() {
    return withProperties(Map.of(FORMAT, "2"));
  }

  /** The column in which a migration set aside the values of this name and type, if one did. */
  public Optional<Column> setAside(Column old) {
    return Optional.ofNullable(properties.get(asideProperty(old)))
        .map(name -> new Column(name, old.type()))
        .filter(schema.columns()::contains);
  }

  /** A column's name, and those in which migrations have set its values aside. */
  public Set<String> columnsHolding(String name) {
    Set<String> names = new TreeSet<>(Set.of(name));
    for (ColumnType type : ColumnType.values()) {
      Optional.ofNullable(properties.get(asideProperty(new Column(name, type))))
          .ifPresent(names::add);
    }
    return names;
  }

  /** The property that names the column for {@link #setAside}. */
  public static String asideProperty(Column old) {
    return ASIDE + old.name() + "." + old.type().name().toLowerCase(Locale.ROOT);
  }

  public boolean holdsSetAsideValues(String column) {
    return properties.entrySet().stream()
        .anyMatch(
            property -> property.getKey().startsWith(ASIDE) && property.getValue().equals(column));
  }

  public Partitioning partitioning() {
    return Partitioning.parse(properties.getOrDefault(PARTITION_BY, "none"));
  }

  public TableDefinition withSchema(Schema changed) {
    return new TableDefinition(changed, partitionColumns, foreignColumns, properties);
  }

  public TableDefinition withProperties(Map<String, String> changed) {
    Map<String, String> merged = new HashMap<>(properties);
    merged.putAll(changed);
    return new TableDefinition(schema, partitionColumns, foreignColumns, merged);
  }
}
