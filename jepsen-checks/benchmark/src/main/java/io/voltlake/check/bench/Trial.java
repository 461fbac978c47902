package io.voltlake.check.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/**
 * One run of a case.
 *
 * @param directory empty, and the case's own
 * @param scale the share of the full size to run, where 1 is the size that the targets are for
 * @param settings given to every daemon, after the case's own
 * @param profiled whether daemons leave a flight recording in the directory
 */
record Trial(Path directory, double scale, Map<String, String> settings, boolean profiled) {

  /** So many rows, files or commits at this scale. */
  long count(long atFullSize) {
    return Math.max(1, Math.round(atFullSize * scale));
  }

  /** So long at this scale, but no less than two seconds. */
  Duration time(Duration atFullSize) {
    return Duration.ofMillis(Math.max(2000, count(atFullSize.toMillis())));
  }

  /** A trial of its own for one side of a comparison. */
  Trial side(String name) throws IOException {
    return new Trial(Files.createDirectories(directory.resolve(name)), scale, settings, profiled);
  }
}
