package io.voltlake.check.history;

import java.util.Optional;

/**
 * What a history comes to: the writes, and the final reads, each in order of id. A read is absent
 * unless it succeeded and began after the last write.
 */
public record History(
    long operations, Writes writes, Optional<IdTable> databaseRead, Optional<IdTable> exportRead) {

  public History {
    databaseRead = databaseRead.map(IdTable::sorted);
    exportRead = exportRead.map(IdTable::sorted);
  }

  /** The same history with another export read, whose marks are {@link Fate}s. */
  public History withExportRead(IdTable exported) {
    return new History(operations, writes, databaseRead, Optional.of(exported));
  }
}
