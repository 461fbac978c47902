package io.voltlake.sink.mirror;

import static java.util.Objects.requireNonNull;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.table.TableHandle;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the mirrors of the streams that this process owns, on threads that ingest does not use. */
public final class Mirrors implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Mirrors.class);
  private static final Duration LOOK_FOR_STREAMS = Duration.ofSeconds(2);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(2);
  private static final Duration REPEAT_WARNING = Duration.ofMinutes(1);

  /** What one step may need, with room to spare for ingest. A larger heap gets more threads. */
  private static final long HEAP_PER_THREAD = 112 << 20;

  private final Lake lake;
  private final MirrorSources sources;
  private final Mirror.Environment environment;
  private final Predicate<String> owned;
  private final Consumer<MirrorStatus> observer;
  private final ExecutorService merges = Executors.newSingleThreadExecutor(Mirrors::thread);
  private final ScheduledExecutorService steps =
      Executors.newScheduledThreadPool(
          (int) Math.max(1, Math.min(16, Runtime.getRuntime().maxMemory() / HEAP_PER_THREAD)),
          Mirrors::thread);
  private final Map<String, Running> running = new ConcurrentHashMap<>();
  private Optional<Lake> guest = Optional.empty();

  private Mirrors(
      Settings settings,
      Lake lake,
      Lake cuts,
      Optional<Supplier<Optional<Cut>>> ownCuts,
      Predicate<String> owned,
      Consumer<MirrorStatus> observer) {
    this.lake = lake;
    this.sources = new MirrorSources(settings);
    this.environment = sources.environment(cuts, ownCuts, merges);
    this.owned = owned;
    this.observer = observer;
    later(this::findStreams, Duration.ZERO);
  }

  /** For the daemon, which owns every stream and publishes the cuts. Empty if none has a mirror. */
  public static Optional<Mirrors> ofLake(
      Settings settings,
      Lake lake,
      Supplier<Optional<Cut>> newestCut,
      Consumer<MirrorStatus> observer) {
    return MirrorSettings.anyEnabled(settings)
        ? Optional.of(
            new Mirrors(settings, lake, lake, Optional.of(newestCut), stream -> true, observer))
        : Optional.empty();
  }

  /** For a process that owns some streams, and reads the cuts that another publishes. */
  public static Optional<Mirrors> ofStreams(Settings settings, Lake lake, Set<String> streams)
      throws IOException {
    if (!MirrorSettings.anyEnabled(settings)) {
      return Optional.empty();
    }
    Lake guest = Lake.guest(settings);
    Mirrors mirrors =
        new Mirrors(settings, lake, guest, Optional.empty(), streams::contains, status -> {});
    mirrors.guest = Optional.of(guest);
    return Optional.of(mirrors);
  }

  private void findStreams() {
    try {
      for (String stream : sources.mirrored(lake.openStreams())) {
        if (owned.test(stream) && running.putIfAbsent(stream, new Running(stream)) == null) {
          later(requireNonNull(running.get(stream))::step, Duration.ZERO);
        }
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("Cannot tell yet which tables have keys", e);
    }
    later(this::findStreams, LOOK_FOR_STREAMS);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Each task reports its own failure.
  private void later(Runnable task, Duration pause) {
    try {
      steps.schedule(task, pause.toNanos(), TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException closed) {
      LOG.debug("Mirrors have stopped", closed);
    }
  }

  /** Abandons the steps in hand. Each commits once, at its end, so nothing is left half done. */
  @Override
  public void close() {
    steps.shutdownNow();
    merges.shutdownNow();
    sources.close();
    try {
      steps.awaitTermination(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    guest.ifPresent(Lake::close);
    if (steps.isTerminated()) {
      running.values().forEach(Running::release);
    }
  }

  private static Thread thread(Runnable task) {
    Thread thread = new Thread(task, "voltlake-mirror");
    thread.setDaemon(true);
    return thread;
  }

  private final class Running {
    private final String stream;
    private @Nullable Mirror mirror;
    private @Nullable TableHandle opened;
    private @Nullable MirrorStatus reported;
    private Instant nextWarning = Instant.MIN;

    Running(String stream) {
      this.stream = stream;
    }

    void step() {
      try {
        Mirror current = mirror == null ? open() : mirror;
        Duration pause = current.step();
        current.status().ifPresent(this::report);
        later(this::step, pause);
      } catch (IOException | RuntimeException | Error failure) {
        if (!steps.isShutdown()) {
          failed(Refusal.of(failure));
          later(this::step, PAUSE_AFTER_FAILURE);
        }
      }
    }

    private Mirror open() throws IOException {
      opened = lake.table(stream);
      mirror = new Mirror(stream, opened, lake.table(Mirror.tableOf(stream)), environment);
      return mirror;
    }

    private void failed(Refusal refusal) {
      report(
          new MirrorStatus(
              stream, Optional.of(String.valueOf(refusal.getMessage())), Optional.empty(), 0));
      LOG.debug("A step of the mirror of {} failed", stream, refusal);
      if (Instant.now().isAfter(nextWarning)) {
        nextWarning = Instant.now().plus(REPEAT_WARNING);
        LOG.warn("The mirror of {} waits: {}", stream, refusal.getMessage());
      }
      try {
        // Under Kafka Connect, a task that had already lost the stream can claim the mirror late.
        // Whoever still owns the stream's table then claims both again.
        if (refusal.reason() == Refusal.Reason.NOT_WRITER) {
          Lake.await(lake.progress(stream));
          lake.release(stream);
        }
        if (!lake.table(stream).equals(opened)) {
          release();
        }
      } catch (IOException e) {
        LOG.debug("The table of {} cannot be reached either", stream, e);
      }
    }

    private void report(MirrorStatus status) {
      if (!status.equals(reported)) {
        reported = status;
        observer.accept(status);
      }
    }

    void release() {
      Mirror closing = mirror;
      mirror = null;
      try {
        if (closing != null) {
          closing.close();
        }
      } catch (IOException e) {
        LOG.debug("Cannot close the temporary files of the mirror of {}", stream, e);
      }
    }
  }
}
