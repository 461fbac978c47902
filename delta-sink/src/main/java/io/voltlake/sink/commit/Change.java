package io.voltlake.sink.commit;

import java.util.List;
import java.util.Map;

/**
 * The content of one log entry.
 *
 * @param definition the table's definition after the change, which need not differ
 * @param marked vectors by the path of their file, which is live or among those added. Each
 *     replaces any vector that its file has
 */
public record Change(
    Purpose purpose,
    TableDefinition definition,
    List<NewFile> added,
    List<DataFile> removed,
    Map<String, Long> slots,
    Map<String, DeletionVector> marked) {
  /** A change that marks no rows. */
  public Change(
      Purpose purpose,
      TableDefinition definition,
      List<NewFile> added,
      List<DataFile> removed,
      Map<String, Long> slots) {
    this(purpose, definition, added, removed, slots, Map.of());
  }

  /** Why a commit is made. */
  public enum Purpose {
    CREATE,
    CLAIM,
    APPEND,
    COMPACT,
    VACUUM,
    RETRACT,
    MIGRATE,
    ERASE,
    EXPIRE,
    /** Replaces clear values by their hashes. */
    HASH,
    /** Changes or drops rows of the cuts table. */
    REVISE,
    /** Brings a mirror up to date. */
    MIRROR,
    /** Undoes another engine's upgrade of the protocol. */
    DOWNGRADE
  }

  static Change withoutFiles(Purpose purpose, TableDefinition definition, Map<String, Long> slots) {
    return new Change(purpose, definition, List.of(), List.of(), slots);
  }

  /** Whether readers see other rows afterwards. */
  public boolean changesData() {
    return purpose != Purpose.COMPACT;
  }
}
