package io.voltlake.sink.daemon;

import io.voltlake.sink.admin.Monitor;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.cut.CutStatus;
import io.voltlake.sink.cut.Cutter;
import io.voltlake.sink.cut.Database;
import io.voltlake.sink.cut.table.CutTable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a {@link Cutter} its clock and its thread, until that thread is interrupted. */
final class CutLoop implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(CutLoop.class);
  private static final long FIRST_POLL_MILLIS = 50;
  private static final long LONGEST_POLL_MILLIS = 1000;
  private static final Duration REPEAT_WARNING = Duration.ofMinutes(1);

  private final long intervalMillis;
  private final Database volt;
  private final CutTables tables;
  private final Cutter cutter;
  private final Monitor monitor;
  private final Runnable fenced;
  private long nextCutMillis;
  private long pollMillis = FIRST_POLL_MILLIS;
  private Optional<Cut> reported = Optional.empty();
  private Instant thinnedThrough = Instant.EPOCH;
  private Instant nextThinning = Instant.MIN;
  private Instant nextWarning = Instant.MIN;

  CutLoop(
      Duration interval,
      Database volt,
      CutTables tables,
      Predicate<String> included,
      Monitor monitor,
      Runnable fenced) {
    this.intervalMillis = interval.toMillis();
    this.volt = volt;
    this.tables = tables;
    this.cutter = new Cutter(volt, tables, included, interval);
    this.monitor = monitor;
    this.fenced = fenced;
    monitor.cuts(CutStatus.NONE, interval);
  }

  @Override
  public void run() {
    try {
      while (true) {
        CutStatus status = step();
        if (Thread.currentThread().isInterrupted()) {
          return;
        }
        report(status);
        long untilCut = Math.max(0, nextCutMillis - System.currentTimeMillis());
        Thread.sleep(Math.min(untilCut, cutter.isWaiting() ? pollMillis : intervalMillis));
        pollMillis = Math.min(LONGEST_POLL_MILLIS, pollMillis * 3 / 2);
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private CutStatus step() {
    try {
      cutter.resume();
      long now = System.currentTimeMillis();
      if (now >= nextCutMillis || nextCutMillis - now > intervalMillis) {
        // On multiples of the interval, so that one cut comes just after midnight.
        nextCutMillis = (now / intervalMillis + 1) * intervalMillis;
        pollMillis = cutter.isWaiting() ? pollMillis : FIRST_POLL_MILLIS;
        cutter.take(Instant.ofEpochMilli(now));
      }
      if (cutter.isWaiting()) {
        cutter.publishReady(volt.statistics());
      }
      thin();
      return cutter.status();
    } catch (IOException | RuntimeException e) {
      if (e instanceof Refusal refusal && refusal.reason() == Refusal.Reason.NOT_WRITER) {
        fenced.run();
      }
      // A failure before the next cut was planned must not make this loop spin.
      nextCutMillis = Math.max(nextCutMillis, System.currentTimeMillis() + LONGEST_POLL_MILLIS);
      LOG.debug("No cut", e);
      return cutter.status().withProblem(e instanceof IOException ? "" + e.getMessage() : "" + e);
    }
  }

  private void thin() throws IOException {
    Optional<Cut> newest = cutter.status().newest();
    if (newest.isPresent() && Instant.now().isAfter(nextThinning)) {
      nextThinning = Instant.now().plus(CutTable.RECENT);
      thinnedThrough = tables.cuts().thin(newest.get(), thinnedThrough);
    }
  }

  private void report(CutStatus status) {
    // A cut that was skipped as idle came on time, so the next is due an interval after that one.
    monitor.cuts(status, cutter.idleFor().plusMillis(intervalMillis));
    if (status.problem().isPresent() && Instant.now().isAfter(nextWarning)) {
      nextWarning = Instant.now().plus(REPEAT_WARNING);
      LOG.warn("Cuts: {}", status.problem().get());
    }
    status.newest().ifPresent(this::warnOfNewDamage);
    reported = status.newest();
  }

  private void warnOfNewDamage(Cut cut) {
    if (cut.missingRows() > reported.map(Cut::missingRows).orElse(0L)
        || cut.rolledBackRows() > reported.map(Cut::rolledBackRows).orElse(0L)) {
      LOG.warn(
          "Cut {} is not whole: {} rows never reached the lake, and it holds {} that VoltDB rolled back. 'voltlake status' shows where.",
          cut.number(),
          cut.missingRows(),
          cut.rolledBackRows());
    }
  }
}
