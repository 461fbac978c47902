package io.voltlake.sink.delta;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Looks for files where a table is to be created. Vacuum would delete them as orphans. */
public final class ForeignFiles {
  private static final int MAX_DIRECTORIES = 10_000;

  private ForeignFiles() {}

  /** The name of something that keeps a table from being created here; empty if there is a log. */
  public static Optional<String> inTheWay(ObjectStore store) throws IOException {
    return hasLog(store) ? Optional.empty() : any(store);
  }

  static boolean hasLog(ObjectStore store) throws IOException {
    LogListing listing = LogListing.of(store, 0);
    return listing.latest() >= 0 || listing.newestCheckpoint() >= 0;
  }

  /** Empty partition directories do not count: a commit that was taken back leaves them. */
  static Optional<String> any(ObjectStore store) throws IOException {
    for (ObjectStore.Entry entry : visible(store, "")) {
      if (!entry.directory()
          || !entry.name().contains("=")
          || !visible(store, entry.name()).isEmpty()) {
        return Optional.of(entry.name());
      }
    }
    return Optional.empty();
  }

  private static List<ObjectStore.Entry> visible(ObjectStore store, String directory)
      throws IOException {
    List<ObjectStore.Entry> entries = new ArrayList<>();
    store.list(
        directory,
        "",
        entry -> {
          String name = entry.name();
          if (entries.size() < MAX_DIRECTORIES
              && !name.startsWith("_")
              && !name.startsWith(".")
              && !name.equals("lost+found")) {
            entries.add(entry);
          }
        });
    return entries;
  }
}
