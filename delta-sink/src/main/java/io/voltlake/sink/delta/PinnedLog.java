package io.voltlake.sink.delta;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * The log as delta-standalone may see it: up to the version that we last read, and no further. So
 * it commits only on top of that version, and never lists the store. This is a Hadoop configuration
 * because nothing else reaches the log store and file system that it creates by class name.
 */
final class PinnedLog extends Configuration {
  static final String SCHEME = "voltlake";

  private final ObjectStore store;
  private final LogState state;
  private boolean showsFiles;
  private long writtenVersion = -1;
  private byte[] written = new byte[0];

  PinnedLog(ObjectStore store, LogState state) {
    super(false);
    this.store = store;
    this.state = state;

    set("fs." + SCHEME + ".impl", CheckpointFileSystem.class.getName());
    setBoolean("fs." + SCHEME + ".impl.disable.cache", true);
    set("delta.logStore." + SCHEME + ".impl", PutIfAbsentLogStore.class.getName());
    setBoolean("io.delta.standalone.checkpointing.enabled", false);
    setClassLoader(PinnedLog.class.getClassLoader());
  }

  ObjectStore store() {
    return store;
  }

  /**
   * Whether the library may read the table's files, as it does only to check a new definition. If
   * not, the listing starts at a stand-in for a checkpoint, and costs the same at every version.
   */
  void showFiles(boolean shown) {
    showsFiles = shown;
  }

  /** The checkpoint's files, then the entries from its version on. */
  List<ObjectStore.Entry> files() {
    long newest = Math.max(state.version(), writtenVersion);
    LogSegment segment =
        new LogSegment(
            showsFiles || state.version() < 1
                ? state.segment().checkpoint()
                : Optional.of(Checkpoint.single(state.version() - 1, 1)),
            newest);
    List<ObjectStore.Entry> files =
        new ArrayList<>(segment.checkpoint().map(Checkpoint::parts).orElse(List.of()));
    for (long version = Math.max(0, segment.firstEntry() - 1); version <= newest; version++) {
      files.add(new ObjectStore.Entry(LogFiles.prefix(version) + ".json", false, 1, version));
    }
    return files;
  }

  /**
   * An entry. The library searches backwards for the protocol and metadata, so the newest entry
   * restates them, which spares a commit the reading of older entries and of the checkpoint.
   */
  byte[] read(long version) throws IOException {
    if (version == writtenVersion) {
      return written;
    }
    return version == state.version() ? state.headWithDefinition() : LogFiles.read(store, version);
  }

  /** False if another entry has the version. */
  boolean write(long version, byte[] entry) throws IOException {
    if (version != state.version() + 1) {
      throw new IllegalStateException("version " + version + " does not follow " + state.version());
    } else if (!store.putIfAbsent(LogFiles.entry(version), entry)) {
      return false;
    }
    writtenVersion = version;
    written = entry;
    return true;
  }

  /** The entry after the version last read, if we have written it. */
  Optional<byte[]> newEntry() {
    return writtenVersion > state.version() ? Optional.of(written) : Optional.empty();
  }
}
