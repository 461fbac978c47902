package io.voltlake.sink.files;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked of one import.
 *
 * @param stream the stream of files whose names do not tell it
 * @param fullScan lists even the folders that are known to be loaded
 * @param reload reads even the files that are known to be loaded
 */
public record ImportOptions(
    List<String> locations,
    @Nullable String stream,
    boolean watch,
    boolean includeAbandoned,
    boolean fullScan,
    boolean reload) {
  /**
   * The options for every scan of --watch but the first, which alone is a full scan or a reload.
   */
  ImportOptions followingScans() {
    return new ImportOptions(locations, stream, watch, includeAbandoned, false, false);
  }
}
