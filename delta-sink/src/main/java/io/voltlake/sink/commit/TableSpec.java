package io.voltlake.sink.commit;

import io.voltlake.connector.row.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the settings ask of one table.
 *
 * @param defaults properties for a new table, which others may then change
 * @param properties properties that a writer sets when it starts
 */
public record TableSpec(
    TableId id,
    String source,
    Partitioning partitioning,
    Set<String> excludedColumns,
    Map<String, String> defaults,
    Map<String, String> properties,
    boolean haltOnForeignChange,
    Masking masking) {
  /** A table that stores every value as it comes. */
  public TableSpec(
      TableId id,
      String source,
      Partitioning partitioning,
      Set<String> excludedColumns,
      Map<String, String> defaults,
      Map<String, String> properties,
      boolean haltOnForeignChange) {
    this(
        id,
        source,
        partitioning,
        excludedColumns,
        defaults,
        properties,
        haltOnForeignChange,
        Masking.NONE);
  }

  private static final String EXPIRING_PROGRESS = "delta.setTransactionRetentionDuration";

  /** A new table, with only the columns that every table has. */
  TableDefinition emptyTable() {
    Map<String, String> identity =
        Map.of(
            TableDefinition.FORMAT, properties.getOrDefault(TableDefinition.FORMAT, "1"),
            TableDefinition.SOURCE, source,
            TableDefinition.STREAM, id.stream(),
            TableDefinition.KIND, id.kind().label(),
            TableDefinition.PARTITION_BY, partitioning.text());
    return new TableDefinition(
            Schema.ofStream(List.of()),
            partitioning.column().stream().toList(),
            List.of(),
            defaults)
        .withProperties(properties)
        .withProperties(identity);
  }

  /** Why the table is not one that we can understand, if so. */
  public static Optional<String> whyUnreadable(TableState table) {
    String format = table.definition().properties().get(TableDefinition.FORMAT);
    if (format == null) {
      return Optional.of(
          "this is someone else's Delta table. Give the stream another table.name or table.location.");
    } else if (table.definition().format() == 0) {
      return Optional.of(
          "the table has format " + format + ", from a later Voltlake. Upgrade this one.");
    }
    return Optional.empty();
  }

  /** Why we must not commit to the table, if so. */
  Optional<String> whyUnwritable(TableState table) {
    return whyUnreadable(table)
        .or(() -> whyNotOurs(table.definition()))
        .or(() -> whyUnsafe(table))
        .or(() -> masking.whyRefused(table.definition()));
  }

  Optional<String> whyNotOurs(TableDefinition table) {
    Map<String, String> actual = table.properties();
    if (!source.equals(actual.get(TableDefinition.SOURCE))) {
      return Optional.of(
          "the table is bound to source '%s', not '%s'. Correct the source setting, or give each database its own lake.uri."
              .formatted(actual.get(TableDefinition.SOURCE), source));
    } else if (!id.stream().equals(actual.get(TableDefinition.STREAM))
        || !id.kind().label().equals(actual.get(TableDefinition.KIND))) {
      return Optional.of(
          "this is the %s table of '%s'. Give '%s' another table.name or table.location."
              .formatted(
                  actual.get(TableDefinition.KIND),
                  actual.get(TableDefinition.STREAM),
                  id.stream()));
    }
    return Optional.empty();
  }

  private Optional<String> whyUnsafe(TableState table) {
    TableDefinition definition = table.definition();
    boolean mirror = id.kind() == TableId.Kind.MIRROR;
    Optional<String> excess = Protocol.excess(table);
    if (excess.isPresent()) {
      return Optional.of(
          "another engine upgraded the table to %s, which Voltlake cannot write. To undo that, run: voltlake downgrade %s"
              .formatted(excess.get(), id.stream()));
    } else if (definition.properties().containsKey(EXPIRING_PROGRESS)) {
      return Optional.of(
          EXPIRING_PROGRESS
              + " lets other engines erase Voltlake's progress. Unset that table property.");
    } else if (!(mirror || definition.schema().columns().containsAll(Schema.METADATA))
        || !definition
            .partitionColumns()
            .equals(definition.partitioning().column().stream().toList())) {
      return Optional.of(
          "another engine changed the table's partitioning or its volt_ columns. Restore them, or give the stream another table.name.");
    }
    return table
        .foreignChange()
        .filter(change -> haltOnForeignChange)
        .map(
            change ->
                "halted, because "
                    + change
                    + " changed the table's data. Check it with voltlake-check audit, then run once with foreign.changes=warn.");
  }
}
