package io.voltlake.sink.delta;

import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;

/**
 * Takes back an entry that was written just as its table was removed, replaced or shortened. It
 * follows no entry, so no reader can use it, and it would make the log there unreadable.
 */
final class StrayEntry {
  private StrayEntry() {}

  /**
   * Returns quietly if the entry after {@code basis} is no stray: its predecessor is there, or a
   * checkpoint shows that log clean-up took it. Otherwise it throws, so that the change's files,
   * which may be lost with the table, are not offered again.
   */
  static void withdraw(ObjectStore store, LogState basis, Change change) throws IOException {
    long previous = basis.version();
    if (previous < 0
        || Arrays.equals(store.read(LogFiles.entry(previous)).orElse(null), basis.head())) {
      return;
    }
    // Clean-up checkpoints before it deletes, so the listing must come after the read.
    LogListing listing = LogListing.of(store, previous);
    if (listing.newestCheckpoint() >= previous) {
      return;
    } else if (listing.latest() == previous + 1) {
      store.delete(LogFiles.entry(previous + 1));
      for (NewFile file : change.added()) {
        store.delete(DataFile.keyOf(file.path()));
      }
    }
    throw new IOException(
        store.uri("") + ": the table was removed, replaced or shortened during a commit.",
        new NoSuchFileException(store.uri(LogFiles.entry(previous))));
  }
}
