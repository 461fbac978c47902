package io.voltlake.sink.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * The log that delta-standalone sees during one commit. The library reads a whole log into memory
 * to check a schema change, so we show it a summary of constant size in place of the real log:
 *
 * <pre>
 * the library's version   holds                               in the store
 * 0                       protocol, metadata, at most 1 file  versions 0 to 41, as we last read them
 * 1                       the entry that it writes            version 42
 * </pre>
 *
 * <p>This is a Hadoop configuration because that is the only object which the library passes to the
 * log store that it creates.
 */
final class PinnedLog extends Configuration {
  static final String SCHEME = "voltlake";

  /** The library checks that a new schema is compatible only if some file outlives the commit. */
  private static final String ANY_FILE =
      "{\"add\":{\"path\":\"any\",\"partitionValues\":{},\"size\":1,\"modificationTime\":0,\"dataChange\":true}}";

  private final ObjectStore store;
  private final LogState state;
  private final boolean keepsFiles;
  private Optional<byte[]> written = Optional.empty();

  PinnedLog(ObjectStore store, LogState state, boolean keepsFiles) {
    super(false);
    this.store = store;
    this.state = state;
    this.keepsFiles = keepsFiles;

    set("fs." + SCHEME + ".impl", CheckpointFileSystem.class.getName());
    setBoolean("fs." + SCHEME + ".impl.disable.cache", true);
    set("delta.logStore." + SCHEME + ".impl", PutIfAbsentLogStore.class.getName());
    setBoolean("io.delta.standalone.checkpointing.enabled", false);
    setClassLoader(PinnedLog.class.getClassLoader());
  }

  /** How many entries the library sees. */
  int length() {
    return written.isPresent() ? 2 : 1;
  }

  /** The actions of the summary. */
  List<String> summary() {
    String protocol = "{\"protocol\":" + state.protocol() + "}";
    String metadata = "{\"metaData\":" + state.metadata() + "}";
    return keepsFiles ? List.of(protocol, metadata, ANY_FILE) : List.of(protocol, metadata);
  }

  /** Stores the entry after the version last read. False if another entry has that version. */
  boolean write(String entry) throws IOException {
    byte[] bytes =
        entry
            .replaceFirst("\"readVersion\":0", "\"readVersion\":" + state.version())
            .getBytes(UTF_8);
    if (store.putIfAbsent(LogFiles.entry(state.version() + 1), bytes)) {
      written = Optional.of(bytes);
    }
    return written.isPresent();
  }

  /** The entry that {@link #write} stored, if it did. */
  Optional<byte[]> written() {
    return written;
  }
}
