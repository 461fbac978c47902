package io.voltlake.check.audit;

import io.delta.kernel.utils.FileStatus;
import io.voltlake.check.table.DeltaTable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Walks the commits that the log still holds, for falling epochs and other engines' writes. */
final class LogCheck {
  private static final Pattern ENTRY = Pattern.compile(".*/(_delta_log/(\\d{20})\\.json)");

  /** A log can hold a day of commits, and S3 takes tens of milliseconds over each. */
  private static final int READERS = 16;

  private final DeltaTable table;
  private final AuditReport report;
  private final Instant acceptedBefore;
  private long epoch;
  private boolean relayed;

  private record Pending(long version, Instant written, Future<Optional<LogEntry>> entry) {}

  LogCheck(DeltaTable table, AuditReport report, Instant acceptedBefore) {
    this.table = table;
    this.report = report;
    this.acceptedBefore = acceptedBefore;
  }

  void check(Progress progress) throws IOException, InterruptedException {
    ExecutorService readers = Executors.newFixedThreadPool(READERS);
    try {
      Deque<Pending> pending = new ArrayDeque<>();
      for (FileStatus file : table.location().list("_delta_log", "0")) {
        Matcher name = ENTRY.matcher(file.getPath());
        if (name.matches() && Long.parseLong(name.group(2)) <= table.version()) {
          String path = name.group(1);
          pending.add(
              new Pending(
                  Long.parseLong(name.group(2)),
                  Instant.ofEpochMilli(file.getModificationTime()),
                  readers.submit(() -> LogEntry.read(table.location(), path))));
        }
        if (pending.size() > 2 * READERS) {
          check(pending.remove(), progress);
        }
      }
      for (Pending rest : pending) {
        check(rest, progress);
      }
    } catch (ExecutionException e) {
      throw new IOException("Cannot read the log of " + table.location(), e.getCause());
    } finally {
      readers.shutdownNow();
    }
    report.set("epoch", epoch);
  }

  /** Whether rows come by way of Kafka or files, which hold them after VoltDB has let go. */
  boolean relayed() {
    return relayed;
  }

  private void check(Pending commit, Progress progress)
      throws ExecutionException, InterruptedException {
    progress.at("Reading the log", () -> "version " + commit.version() + " of " + table.version());
    LogEntry entry = commit.entry().get().orElse(null);
    if (entry == null) {
      return;
    }
    relayed |= entry.relayed();
    if (commit.written().isAfter(acceptedBefore)) {
      judge(commit.version(), entry);
    }
    epoch = Math.max(epoch, entry.epoch().orElse(epoch));
  }

  private void judge(long version, LogEntry entry) {
    if (entry.damaged()) {
      report.add(Fault.DAMAGED_FILE, 0, () -> "log entry " + version + " is empty or not JSON");
      return;
    }
    long claimed = entry.epoch().orElse(epoch);
    if (claimed < epoch) {
      report.add(
          Fault.FALLING_EPOCH,
          0,
          () ->
              "version %d was committed under epoch %d, after epoch %d had claimed the table"
                  .formatted(version, claimed, epoch));
    }
    boolean voltlakes = table.properties().containsKey("voltlake.format");
    if (voltlakes && entry.changesData() && !entry.engine().startsWith("Voltlake/")) {
      String engine = entry.engine().isEmpty() ? "an unnamed engine" : entry.engine();
      report.add(
          Fault.FOREIGN_COMMIT, 0, () -> "version " + version + " changed rows, by " + engine);
    }
  }
}
