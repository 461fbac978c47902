package io.voltlake.sink.lake;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Notices when a whole lake vanishes. A lost mount leaves an empty directory, which looks like a
 * new lake, and rows that were committed there would be hidden when the mount returned.
 */
public final class LakePresence {
  private final ObjectStore root;
  private volatile boolean hadTables;

  public LakePresence(ObjectStore root) {
    this.root = root;
  }

  void sawTable() {
    hadTables = true;
  }

  /** Fails if the lake has had records of tables, and now has none. */
  public void check() throws IOException {
    // Read before the listing, which may miss the first record that another thread is just saving.
    boolean expectsTables = hadTables;
    AtomicBoolean hasTables = new AtomicBoolean();
    root.list(TableRecord.DIRECTORY, "", record -> hasTables.set(true));
    if (hasTables.get()) {
      sawTable();
    } else if (expectsTables) {
      throw new Refusal(
          Refusal.Reason.UNAVAILABLE,
          root.uri("")
              + ": the whole lake was removed, or its mount is away. Put it back, or restart this process to begin an empty lake.");
    }
  }
}
