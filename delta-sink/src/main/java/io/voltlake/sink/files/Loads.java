package io.voltlake.sink.files;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.files.finished.LoadedFolder;
import io.voltlake.sink.text.TextSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The streams of an import. One whose table fails is halted for a while, and the others go on. */
final class Loads {
  /**
   * Rows are committed at this size, so that one more file still fits the sink's limit of 16 MB.
   */
  private static final long COMMIT_BYTES = 10 << 20;

  private static final long HALT_NANOS = Duration.ofSeconds(30).toNanos();

  private record Halt(String problem, long sinceNanos) {}

  private final Settings settings;
  private final Destination destination;
  private final Summary summary;
  private final long maxDelayNanos;
  private final Map<String, StreamLoad> loads = new TreeMap<>();
  private final Map<String, Halt> halted = new TreeMap<>();
  private long gatheredBytes;
  private long gatheringSince;

  Loads(Settings settings, Destination destination, Summary summary) {
    this.settings = settings;
    this.destination = destination;
    this.summary = summary;
    this.maxDelayNanos = TimeUnit.NANOSECONDS.convert(settings.get(TextSettings.BATCH_MAX_DELAY));
  }

  /** The stream's load, started on first use; null while the stream is halted. */
  @Nullable StreamLoad of(String stream) throws InterruptedException {
    if (!loads.containsKey(stream) && !halted.containsKey(stream)) {
      try {
        loads.put(stream, new StreamLoad(stream, settings, destination, summary));
      } catch (IOException | SettingsException e) {
        halt(stream, e);
      }
    }
    return loads.get(stream);
  }

  /** Whether all the streams of a folder say that nothing in it is left to load. */
  boolean isLoaded(long folder, long stamp, long nowMillis, Duration recheck) {
    List<LoadedFolder> markers =
        loads.values().stream()
            .map(load -> load.finished().markerOf(folder))
            .filter(marker -> marker.holds(stamp, nowMillis, recheck, folder))
            .toList();
    return markers.stream()
        .anyMatch(marker -> Collections.frequency(markers, marker) == marker.streams());
  }

  /** Counts new rows, and commits when they are many or have waited long enough. */
  void gathered(long bytes) throws InterruptedException {
    long now = System.nanoTime();
    gatheringSince = gatheredBytes == 0 ? now : gatheringSince;
    gatheredBytes += bytes;
    if (gatheredBytes >= COMMIT_BYTES || now - gatheringSince >= maxDelayNanos) {
      submitAll(false);
    }
  }

  /** Gives streams that have been halted long enough another chance. */
  void startScan() {
    halted.values().removeIf(halt -> System.nanoTime() - halt.sinceNanos() > HALT_NANOS);
    halted.values().forEach(halt -> summary.problem(halt.problem()));
  }

  /** Commits what is left, and waits for it. */
  void endScan(boolean caughtUp) throws InterruptedException {
    submitAll(caughtUp);
    forEach(StreamLoad::settle);
  }

  private void submitAll(boolean caughtUp) throws InterruptedException {
    forEach(StreamLoad::settle);
    forEach(load -> load.submit(caughtUp));
    gatheredBytes = 0;
  }

  private interface Step {
    void on(StreamLoad load) throws IOException, InterruptedException;
  }

  private void forEach(Step step) throws InterruptedException {
    for (Map.Entry<String, StreamLoad> load : new TreeMap<>(loads).entrySet()) {
      try {
        step.on(load.getValue());
      } catch (IOException e) {
        halt(load.getKey(), e);
      }
    }
  }

  private void halt(String stream, Exception cause) {
    loads.remove(stream);
    String problem = "stream " + stream + " is not loaded: " + cause.getMessage();
    halted.put(stream, new Halt(problem, System.nanoTime()));
    summary.problem(problem);
  }
}
