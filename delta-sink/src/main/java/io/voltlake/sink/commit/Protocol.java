package io.voltlake.sink.commit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The Delta protocols that we write, and the way back to them. They are (1, 2) and, for a mirror
 * that marks rows, (3, 7) with deletion vectors and nothing else.
 */
public final class Protocol {
  public static final String VECTORS = "deletionVectors";
  public static final String VECTORS_ENABLED = "delta.enableDeletionVectors";

  /** Protocol (1, 2) implies the other two, and Spark lists them when it upgrades a table. */
  private static final Set<String> WRITTEN = Set.of(VECTORS, "appendOnly", "invariants");

  /** A reader needs none of these to get a version's rows right, once they are switched off. */
  private static final Set<String> REMOVABLE =
      Set.of(
          "changeDataFeed",
          "checkConstraints",
          "checkpointProtection",
          "clustering",
          "columnMapping",
          "domainMetadata",
          "generatedColumns",
          "identityColumns",
          "inCommitTimestamp",
          "rowTracking",
          "vacuumProtocolCheck");

  /** The starts of the properties that switch those features on. */
  private static final List<String> SWITCHES =
      List.of(
          "delta.columnMapping.",
          "delta.constraints.",
          "delta.enableChangeDataFeed",
          "delta.enableInCommitTimestamps",
          "delta.enableRowTracking",
          "delta.feature.",
          "delta.inCommitTimestamp",
          "delta.minReaderVersion",
          "delta.minWriterVersion",
          "delta.requireCheckpointProtection",
          "delta.rowTracking.");

  private Protocol() {}

  /** What the table has that we cannot write, if anything. */
  public static Optional<String> excess(TableState table) {
    boolean mayMarkRows = mayMarkRows(table);
    List<String> features =
        table.features().stream()
            .filter(name -> !WRITTEN.contains(name) || (name.equals(VECTORS) && !mayMarkRows))
            .toList();
    if ((table.readerVersion() <= 1 && table.writerVersion() <= 2)
        || (mayMarkRows && table.writerVersion() == 7 && features.isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        "protocol (%d, %d)".formatted(table.readerVersion(), table.writerVersion())
            + (features.isEmpty() ? "" : " with " + String.join(", ", features)));
  }

  private static boolean mayMarkRows(TableState table) {
    Map<String, String> properties = table.definition().properties();
    return TableId.Kind.MIRROR.label().equals(properties.get(TableDefinition.KIND))
        && properties.containsKey(VECTORS_ENABLED);
  }

  /** The definition with the excess switched off. Refuses if the table's rows depend on it. */
  static TableDefinition downgraded(TableState table, String location) throws Refusal {
    boolean keepsVectors = mayMarkRows(table) && table.features().contains(VECTORS);
    Optional<String> obstacle = obstacle(table, keepsVectors);
    if (obstacle.isPresent()) {
      throw Refusal.incompatible(
          location + ": " + obstacle.get() + " Then run voltlake downgrade again.");
    }
    TableDefinition old = table.definition();
    Map<String, String> properties = new HashMap<>(old.properties());
    properties.keySet().removeIf(key -> SWITCHES.stream().anyMatch(key::startsWith));
    if (!keepsVectors) {
      properties.remove(VECTORS_ENABLED);
    }
    return new TableDefinition(
        old.schema(), old.partitionColumns(), old.foreignColumns(), properties);
  }

  private static Optional<String> obstacle(TableState table, boolean keepsVectors) {
    Map<String, String> properties = table.definition().properties();
    if (table.readerVersion() > 3 || table.writerVersion() > 7) {
      return Optional.of("this Voltlake does not know the table's protocol. Upgrade Voltlake.");
    } else if (!properties
        .getOrDefault("delta.columnMapping.mode", "none")
        .equalsIgnoreCase("none")) {
      return Optional.of(
          "the files may have other column names than the table. With Spark or Databricks, run: ALTER TABLE ... SET TBLPROPERTIES ('delta.columnMapping.mode' = 'none').");
    } else if (!keepsVectors
        && table.files().values().stream().anyMatch(file -> file.deletionVector() != null)) {
      return Optional.of(
          "deletion vectors hide some rows, which would come back. With Spark or Databricks, run: REORG TABLE ... APPLY (PURGE).");
    }
    return table.features().stream()
        .filter(name -> !WRITTEN.contains(name) && !REMOVABLE.contains(name))
        .findFirst()
        .map(
            name ->
                "Voltlake cannot tell what the feature %s has left in the table. With Delta 4 or Databricks, run: ALTER TABLE ... DROP FEATURE %s, without TRUNCATE HISTORY. If it cannot be dropped, give the stream another table.name."
                    .formatted(name, name));
  }
}
