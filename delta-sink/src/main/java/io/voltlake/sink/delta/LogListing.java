package io.voltlake.sink.delta;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a log holds from some version on. Checksums and log compaction files are left out, since
 * they only repeat what the entries say.
 *
 * @param oldest the version of the oldest entry, or {@link Long#MAX_VALUE}
 * @param latest the version of the newest entry, or -1
 * @param fingerprint changes if an entry is deleted or written again
 * @param checkpoints the complete ones, newest first
 * @param hasV2Checkpoint whether there is a checkpoint of the kind that needs protocol (3, 7)
 */
record LogListing(
    long oldest,
    long latest,
    long fingerprint,
    List<Checkpoint> checkpoints,
    boolean hasV2Checkpoint) {
  private static final Pattern ENTRY = Pattern.compile("(0\\d{19})\\.json");
  private static final Pattern CHECKPOINT =
      Pattern.compile("(0\\d{19})\\.checkpoint(?:\\.\\d{10}\\.(0\\d{9}))?\\.parquet");
  private static final Pattern V2_CHECKPOINT =
      Pattern.compile("\\d{20}\\.checkpoint\\.[\\p{XDigit}-]{36}\\.(json|parquet)");

  /** One version may have several checkpoints. One that is not numbered has 0 parts here. */
  private record CheckpointId(long version, int parts) {}

  static LogListing of(ObjectStore store, long from) throws IOException {
    return of(store, from, Long.MAX_VALUE, file -> {});
  }

  /** Leaves out the entries after {@code lastEntry}, and shows every file to a visitor. */
  static LogListing of(ObjectStore store, long from, long lastEntry, ObjectStore.Visitor visitor)
      throws IOException {
    LongSummaryStatistics versions = new LongSummaryStatistics();
    AtomicLong fingerprint = new AtomicLong();
    AtomicBoolean hasV2Checkpoint = new AtomicBoolean();
    Map<CheckpointId, List<ObjectStore.Entry>> parts = new LinkedHashMap<>();
    store.list(
        LogFiles.DIRECTORY,
        LogFiles.prefix(from),
        file -> {
          visitor.visit(file);
          Matcher entry = ENTRY.matcher(file.name());
          Matcher part = CHECKPOINT.matcher(file.name());
          if (entry.matches() && Long.parseLong(entry.group(1)) <= lastEntry) {
            versions.accept(Long.parseLong(entry.group(1)));
            fingerprint.addAndGet(file.hashCode());
          } else if (part.matches()) {
            int count = part.group(2) == null ? 0 : Integer.parseInt(part.group(2));
            CheckpointId id = new CheckpointId(Long.parseLong(part.group(1)), count);
            parts.computeIfAbsent(id, key -> new ArrayList<>()).add(file);
          } else if (V2_CHECKPOINT.matcher(file.name()).matches()) {
            hasV2Checkpoint.set(true);
          }
        });
    return new LogListing(
        versions.getMin(),
        Math.max(-1, versions.getMax()),
        fingerprint.get(),
        parts.entrySet().stream()
            .filter(found -> found.getValue().size() == Math.max(1, found.getKey().parts()))
            .map(found -> new Checkpoint(found.getKey().version(), found.getValue()))
            .sorted(Comparator.comparingLong(Checkpoint::version).reversed())
            .toList(),
        hasV2Checkpoint.get());
  }

  boolean isEmpty() {
    return latest < 0 && checkpoints.isEmpty();
  }

  /** The checkpoints to try, newest first, for a version whose usual one cannot be read. */
  List<Checkpoint> alternatives(Optional<Checkpoint> failed, long version) {
    return checkpoints.stream()
        .filter(found -> found.version() <= version && !failed.equals(Optional.of(found)))
        .limit(3)
        .toList();
  }

  long newestCheckpoint() {
    return checkpoints.isEmpty() ? -1 : checkpoints.get(0).version();
  }
}
