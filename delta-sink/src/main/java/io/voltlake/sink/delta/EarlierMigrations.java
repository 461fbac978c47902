package io.voltlake.sink.delta;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.SchemaFit;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Finds in a log the columns that the first release set aside, of which it kept no record. A name
 * such as {@code code_varchar} proves nothing, but a commit of ours that adds it and takes {@code
 * code VARCHAR} away does.
 */
public final class EarlierMigrations {
  private EarlierMigrations() {}

  /**
   * The properties that the table lacks for such columns. The whole log is read, but only if two of
   * the table's names suggest one.
   */
  public static Map<String, String> unrecorded(ObjectStore store, TableDefinition table)
      throws IOException {
    Map<String, String> found = new HashMap<>();
    List<Column> suspects = suspects(table);
    try {
      if (!suspects.isEmpty()) {
        search(store, suspects, found);
      }
    } catch (NoSuchFileException | Refusal unreadable) {
      // The start of a log may be cleaned up or damaged. The operator is then asked instead.
      return found;
    }
    return found;
  }

  private static void search(ObjectStore store, List<Column> suspects, Map<String, String> found)
      throws IOException {
    LogListing listing = LogListing.of(store, 0);
    List<Checkpoint> starts =
        listing.checkpoints().stream().filter(at -> at.version() >= listing.oldest() - 1).toList();
    LogState log =
        listing.oldest() == 0 || starts.isEmpty()
            ? new LogState(store)
            : LogState.at(store, starts.get(starts.size() - 1));
    while (log.version() < listing.latest()) {
      List<Column> before = columns(log);
      if (log.applyNext(LogFiles.read(store, log.version() + 1)).ours()) {
        List<Column> after = columns(log);
        for (Column old : suspects) {
          Column aside = SchemaFit.keptAside(old);
          if (before.contains(old)
              && !after.contains(old)
              && !before.contains(aside)
              && after.contains(aside)) {
            found.put(TableDefinition.asideProperty(old), aside.name());
          }
        }
      }
    }
  }

  /** What each column would have been if its name came from a migration that has no record. */
  private static List<Column> suspects(TableDefinition table) {
    Schema schema = table.schema();
    return schema.columns().stream()
        .filter(aside -> aside.name().endsWith("_" + aside.type().name().toLowerCase(Locale.ROOT)))
        .map(
            aside ->
                new Column(aside.name().substring(0, aside.name().lastIndexOf('_')), aside.type()))
        .filter(old -> schema.positionOf(old.name()) >= 0 && !schema.columns().contains(old))
        .filter(old -> table.setAside(old).isEmpty())
        .toList();
  }

  private static List<Column> columns(LogState log) {
    return log.table().map(state -> state.definition().schema().columns()).orElse(List.of());
  }
}
