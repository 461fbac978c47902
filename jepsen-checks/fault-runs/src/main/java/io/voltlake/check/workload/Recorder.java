package io.voltlake.check.workload;

import io.voltlake.check.history.Entries;
import io.voltlake.check.history.HistoryWriter;
import io.voltlake.check.history.Operation;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Writes one workload's history, and counts the outcomes as they come. */
public final class Recorder implements Closeable {
  private final HistoryWriter history;
  private final long start = System.nanoTime();
  private final Map<Operation.Type, AtomicLong> counts = new ConcurrentHashMap<>();
  private final AtomicLong confirmedRows = new AtomicLong();
  private final Map<Long, Long> confirmedAt = new ConcurrentHashMap<>();

  public Recorder(Path file) throws IOException {
    history = new HistoryWriter(file);
  }

  /** How many transactions have had this outcome. */
  public long count(Operation.Type type) {
    return counter(type).get();
  }

  public long confirmedRows() {
    return confirmedRows.get();
  }

  /** When each confirmed transaction was confirmed, in epoch milliseconds, by its first id. */
  public Map<Long, Long> confirmedAt() {
    return Collections.unmodifiableMap(confirmedAt);
  }

  public void nemesis(String event, String description) {
    history.nemesis(now(), event, description);
  }

  /** Records what VoltDB holds at the end. */
  public void databaseRead(Map<Long, String> rows) {
    record("reader", Operation.Type.INVOKE, Operation.DB_READ, Map.of());
    record("reader", Operation.Type.OK, Operation.DB_READ, rows);
  }

  void write(int process, Operation.Type type, Write write) {
    record(Integer.toString(process), type, Operation.WRITE, write.payloads());
    counter(type).incrementAndGet();
    if (type == Operation.Type.OK) {
      confirmedRows.addAndGet(write.payloads().size());
      confirmedAt.put(write.payloads().firstKey(), System.currentTimeMillis());
    }
  }

  private void record(String process, Operation.Type type, String f, Map<Long, String> rows) {
    Entries entries = new Entries();
    rows.forEach(entries::add);
    history.write(new Operation(now(), process, type, f, entries));
  }

  private AtomicLong counter(Operation.Type type) {
    return counts.computeIfAbsent(type, absent -> new AtomicLong());
  }

  private long now() {
    return System.nanoTime() - start;
  }

  @Override
  public void close() throws IOException {
    history.close();
  }
}
