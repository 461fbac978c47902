package io.voltlake.sink.lake;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells idle tables when to read their logs again, where each request costs money. Whoever commits
 * also updates the lake's {@link TableRecord}, so one listing of the records shows which tables
 * have moved. Other engines update no record, so one further table is read each minute.
 *
 * <p>Safety does not depend on this. A commit always meets whatever was committed before it.
 */
final class IdleWatch {
  private static final Logger LOG = LoggerFactory.getLogger(IdleWatch.class);
  private static final Duration INTERVAL = Duration.ofSeconds(10);
  private static final int LOOKS_PER_EXTRA_TABLE = 6;

  /** Listings give times in whole seconds, so a further change within that second may not show. */
  private static final Duration TIME_RESOLUTION = Duration.ofSeconds(1);

  private final TableStores stores;
  private final Platform platform;
  private final Supplier<List<TableWriter>> writers;
  private Map<String, ObjectStore.Entry> seen = Map.of();
  private long looks;

  IdleWatch(TableStores stores, Platform platform, Supplier<List<TableWriter>> writers) {
    this.stores = stores;
    this.platform = platform;
    this.writers = writers;
  }

  /** Keeps looking until the platform closes. */
  void start() {
    platform.after(INTERVAL, () -> platform.threads().execute(this::lookAndGoOn));
  }

  private void lookAndGoOn() {
    try {
      look(writers.get().stream().filter(TableWriter::needsWatching).toList());
    } catch (IOException failure) {
      LOG.debug("Cannot list the lake's records of its tables", failure);
    } finally {
      start();
    }
  }

  private void look(List<TableWriter> idle) throws IOException {
    if (idle.isEmpty()) {
      return;
    } else if (++looks % LOOKS_PER_EXTRA_TABLE == 0) {
      idle.get((int) (looks / LOOKS_PER_EXTRA_TABLE % idle.size())).mayHaveMoved();
    }
    Map<String, ObjectStore.Entry> records = stores.listRecords();
    for (TableWriter writer : writers.get()) {
      if (!Objects.equals(records.get(writer.recordKey()), seen.get(writer.recordKey()))) {
        platform.after(TIME_RESOLUTION, writer::mayHaveMoved);
      }
    }
    seen = records;
  }
}
