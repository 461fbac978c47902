package io.voltlake.check.run;

import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.nemesis.Cycle;
import io.voltlake.check.nemesis.FaultKind;
import io.voltlake.check.nemesis.Track;
import io.voltlake.check.report.Chronicle;
import io.voltlake.check.table.TableLocation;
import io.voltlake.check.workload.Recorder;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records faults, unexpected events and row counts as they happen, and logs them. */
final class RunMonitor implements Track.Listener, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RunMonitor.class);
  private static final Duration PROGRESS_LIMIT = Duration.ofSeconds(30);
  private static final int SAMPLE_SECONDS = 2;
  private static final int SAMPLES_PER_REPORT = 10;

  private final Collection<Recorder> recorders;
  private final List<RowCounter> tables;
  private final long start = System.currentTimeMillis();
  private final List<Cycle> cycles = new CopyOnWriteArrayList<>();
  private final List<Chronicle.Sample> samples = new CopyOnWriteArrayList<>();
  private final List<String> surprises = new CopyOnWriteArrayList<>();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> sampling;

  RunMonitor(Collection<Recorder> recorders, List<TableLocation> tables) {
    this.recorders = recorders;
    this.tables = tables.stream().map(RowCounter::new).toList();
    sampling =
        timer.scheduleWithFixedDelay(
            this::sample, SAMPLE_SECONDS, SAMPLE_SECONDS, TimeUnit.SECONDS);
  }

  @Override
  public void struck(FaultKind fault, String description) {
    LOG.info("{}: {}", fault.label(), description);
    recorders.forEach(recorder -> recorder.nemesis("start-" + fault.label(), description));
  }

  @Override
  public void healed(Cycle cycle) {
    cycles.add(cycle);
    String label = cycle.fault().label();
    long count = cycles.stream().filter(each -> each.fault() == cycle.fault()).count();
    LOG.info("{}: healed (cycle {})", label, count);
    recorders.forEach(recorder -> recorder.nemesis("stop-" + label, cycle.description()));
  }

  /** Waits a while for the lake to grow. A fault that strikes an idle sink tests nothing. */
  void awaitProgress() {
    long before = stored();
    Waiting.until(PROGRESS_LIMIT, () -> stored() > before);
  }

  private long stored() {
    return samples.isEmpty() ? 0 : samples.get(samples.size() - 1).stored();
  }

  void surprise(String event) {
    LOG.warn(event);
    surprises.add(event + " (" + (System.currentTimeMillis() - start) / 1000 + " s into the run)");
  }

  Chronicle finish(Plan plan, long end, boolean drained, @Nullable String failure) {
    close();
    sample();
    return new Chronicle(
        "voltlake-check " + String.join(" ", plan.arguments()),
        plan.minio(),
        start,
        end,
        List.copyOf(cycles),
        List.copyOf(samples),
        List.copyOf(surprises),
        drained,
        failure);
  }

  private synchronized void sample() {
    long time = System.currentTimeMillis();
    long confirmed = recorders.stream().mapToLong(Recorder::confirmedRows).sum();
    try {
      long stored = tables.stream().mapToLong(RowCounter::rows).sum();
      samples.add(new Chronicle.Sample(time, confirmed, stored));
      if (samples.size() % SAMPLES_PER_REPORT == 0) {
        LOG.info(
            "{} s: {} rows confirmed, {} in the lake", (time - start) / 1000, confirmed, stored);
      }
    } catch (RuntimeException e) {
      LOG.warn("The timeline misses a sample: {}", e.toString());
    }
  }

  @Override
  public void close() {
    sampling.cancel(false);
    timer.shutdown();
  }
}
