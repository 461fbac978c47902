package io.voltlake.sink.delta;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a log holds from some version on.
 *
 * @param latest the version of the newest entry, or -1
 * @param checkpoints the complete ones, newest first
 */
record LogListing(long latest, List<Checkpoint> checkpoints) {
  private static final Pattern CHECKPOINT =
      Pattern.compile("(0\\d{19})\\.checkpoint(?:\\.\\d{10}\\.(0\\d{9}))?\\.parquet");

  private record Attempt(long version, int parts) {}

  static LogListing of(ObjectStore store, long from) throws IOException {
    AtomicLong latest = new AtomicLong(-1);
    Map<Attempt, List<ObjectStore.Entry>> parts = new HashMap<>();
    store.list(
        LogFiles.DIRECTORY,
        LogFiles.prefix(from),
        file -> {
          Matcher name = CHECKPOINT.matcher(file.name());
          if (name.matches()) {
            Attempt attempt =
                new Attempt(
                    Long.parseLong(name.group(1)),
                    name.group(2) == null ? 1 : Integer.parseInt(name.group(2)));
            parts.computeIfAbsent(attempt, key -> new ArrayList<>()).add(file);
          } else if (file.name().endsWith(".json")) {
            LogFiles.versionOf(file.name())
                .ifPresent(version -> latest.accumulateAndGet(version, Math::max));
          }
        });
    return new LogListing(
        latest.get(),
        parts.entrySet().stream()
            .filter(attempt -> attempt.getValue().size() == attempt.getKey().parts())
            .map(attempt -> new Checkpoint(attempt.getKey().version(), attempt.getValue()))
            .sorted(Comparator.comparingLong(Checkpoint::version).reversed())
            .toList());
  }

  long newestCheckpoint() {
    return checkpoints.isEmpty() ? -1 : checkpoints.get(0).version();
  }
}
