package io.voltlake.sink.simulation;

import com.google.common.base.Throwables;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.simulation.SimulatedStore.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;

/** What the actors of one run share. */
final class World {
  interface Work {
    void run() throws IOException, InterruptedException;
  }

  record Traced(long millis, String process, Request request) {}

  /** Close to midnight, so that runs cross into a second partition. */
  static final long START = Rows.START / 1000 - 15_000;

  final Random random;
  final Weather weather;
  final Settings settings;
  final Scheduler scheduler = new Scheduler(START, this::uncaught);
  final Bucket bucket = new Bucket(scheduler::now);
  final Network network;

  private final Map<String, TableHistory> tables = new HashMap<>();
  private final Map<String, Integer> counts = new TreeMap<>();
  private final List<Traced> trace = new ArrayList<>();
  private Optional<String> violation = Optional.empty();
  private String lastFailure = "none";

  World(long seed) {
    this(seed, Weather::draw, weather -> PersonalData.settings(seed, weather.settings()));
  }

  World(long seed, Function<Random, Weather> draw, Function<Weather, Map<String, String>> values) {
    random = new Random(new SplittableRandom(seed).nextLong());
    weather = draw.apply(random);
    settings = new Settings(values.apply(weather));
    network = new Network(this);
  }

  /** Whether the faults and the load have stopped. */
  boolean isCalm() {
    return scheduler.now() >= START + weather.length();
  }

  /** The history of the table in a directory. Ask for it before the table is created. */
  TableHistory table(String directory) {
    return tables.computeIfAbsent(directory, unused -> new TableHistory(this, directory));
  }

  /** Starts a thread that does the work again and again, with pauses of about this length. */
  void repeat(long pauseMillis, Work work) {
    scheduler.start(
        0,
        () -> true,
        () -> {
          while (violation.isEmpty()) {
            scheduler.pass(random.nextLong(1, 2 * pauseMillis));
            tolerateFaults(work);
          }
        });
  }

  /** Like {@link #repeat}, until the world is calm. {@code times} is about how often in a run. */
  void sometimes(int times, Work work) {
    repeat(
        weather.length() / times,
        () -> {
          if (!isCalm()) {
            work.run();
          }
        });
  }

  void tolerateFaults(Work work) {
    try {
      work.run();
    } catch (IOException | InterruptedException failure) {
      Throwable cause = Refusal.of(failure).getCause();
      if (cause instanceof RuntimeException || cause instanceof AssertionError) {
        uncaught(cause);
      }
      lastFailure = failure.getMessage();
    }
  }

  private void uncaught(Throwable thrown) {
    require(false, "crash: " + Throwables.getStackTraceAsString(thrown));
  }

  /** Violations are kept rather than thrown, since the code under test could swallow them. */
  void require(boolean holds, String broken) {
    if (!holds && violation.isEmpty()) {
      violation =
          Optional.of(
              "%s (at %d ms; the last failure was: %s)"
                  .formatted(broken, scheduler.now() - START, lastFailure));
    }
  }

  String lastFailure() {
    return lastFailure;
  }

  Optional<String> violation() {
    return violation;
  }

  /** Notes that something happened, so that a test can tell that the seeds reach it. */
  void count(String event) {
    counts.merge(event, 1, Integer::sum);
  }

  Map<String, Integer> counts() {
    return counts;
  }

  void trace(String process, Request request) {
    trace.add(new Traced(scheduler.now() - START, process, request));
  }

  /** Every request so far. */
  List<Traced> trace() {
    return trace;
  }
}
