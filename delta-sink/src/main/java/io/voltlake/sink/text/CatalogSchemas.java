package io.voltlake.sink.text;

import io.voltlake.connector.row.Schema;
import io.voltlake.connector.wire.DaemonThreads;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.storage.StorageSettings;
import io.voltlake.sink.storage.Stores;
import io.voltlake.sink.volt.CatalogHistory;
import io.voltlake.sink.volt.CatalogHistory.Version;
import io.voltlake.sink.volt.VoltDatabase;
import io.voltlake.sink.volt.VoltSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Streams' columns from VoltDB's catalog, for text that carries no schema. The time of an ALTER is
 * known only to lie between two looks at the catalog, so near it a row may have either schema.
 *
 * <pre>
 * seen         (a, b)   (a, b)          (a, b, c)
 * a row has    --- (a, b) ---|-- either --|--- (a, b, c) ---
 * </pre>
 *
 * <p>A transaction is stamped when it is queued. One that waits behind an ALTER therefore has the
 * new columns, and a time at which the catalog still showed the old ones.
 */
public final class CatalogSchemas implements AutoCloseable {
  /** How far the clocks of VoltDB's nodes are taken to differ. */
  private static final long SKEW_MICROS = 1_000_000;

  /** How long a transaction is taken to wait behind an ALTER: until its client gives up. */
  private static final long QUEUE_MICROS = 120_000_000;

  /** The export times of the rows that may have a schema. */
  private record Period(long from, long to, Schema schema) {}

  /** The history as last seen, with each stream's periods worked out when first needed. */
  private record Known(List<Version> versions, Map<String, List<Period>> periods) {}

  private final CatalogHistory history;
  private final Runnable release;
  private final Map<String, Ddl> parsed = new HashMap<>();
  private final ScheduledExecutorService poller =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("voltlake-catalog"));
  private volatile Known known = new Known(List.of(), new ConcurrentHashMap<>());
  private volatile long confirmedThrough;
  private volatile @Nullable IOException failure;

  CatalogSchemas(CatalogHistory history, Runnable release) {
    this.history = history;
    this.release = release;
  }

  /**
   * Looks at the catalog every second until it is closed, to keep the times of ALTERs narrow. Empty
   * without {@code volt.servers}.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // A failure is kept for the next row to report.
  public static Optional<CatalogSchemas> open(Settings settings) {
    if (!VoltSettings.isConnected(settings)) {
      return Optional.empty();
    }
    ObjectStore lake;
    try {
      lake = Stores.open(settings.get(StorageSettings.LAKE_URI), settings);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    VoltDatabase volt = new VoltDatabase(settings);
    CatalogSchemas schemas =
        new CatalogSchemas(
            new CatalogHistory(lake, volt),
            () -> {
              volt.close();
              lake.close();
            });
    schemas.poller.scheduleWithFixedDelay(schemas::refresh, 0, 1, TimeUnit.SECONDS);
    return Optional.of(schemas);
  }

  /** The stream's columns over time; empty if VoltDB has never been seen to have it. */
  Optional<StreamVersions> versionsOf(String stream) {
    if (periods(stream).isEmpty()) {
      confirm();
    }
    return periods(stream).isEmpty()
        ? Optional.empty()
        : Optional.of(
            new StreamVersions(
                new StreamVersions.Observed() {
                  @Override
                  public List<Schema> possibleAt(long micros) {
                    // A row without a time stands for the newest schema, which the poller keeps up
                    // to date.
                    if (micros > confirmedThrough && micros != Long.MAX_VALUE) {
                      confirm();
                    }
                    return inForce(stream, micros, 0);
                  }

                  @Override
                  public List<Schema> possibleIfQueuedAt(long micros) {
                    if (micros > confirmedThrough - QUEUE_MICROS) {
                      confirm();
                    }
                    return inForce(stream, micros, QUEUE_MICROS);
                  }

                  @Override
                  public List<Schema> all() {
                    return periods(stream).stream().map(Period::schema).distinct().toList();
                  }
                }));
  }

  /** The schemas that may have held at a time, or up to {@code later} microseconds after it. */
  private List<Schema> inForce(String stream, long micros, long later) {
    List<Schema> possible = new ArrayList<>(2);
    for (Period period : periods(stream)) {
      if ((period.from() <= micros || period.from() - later <= micros) && micros <= period.to()) {
        possible.add(period.schema());
      }
    }
    return possible;
  }

  /** A row must wait until we have seen the catalog as it was after the row was written. */
  private void confirm() {
    if (failure == null) {
      refresh();
    }
    IOException cause = failure;
    if (cause != null) {
      throw new UncheckedIOException(
          new Refusal(
              Refusal.Reason.UNAVAILABLE,
              "newer rows wait until their columns are known: %s With schema.ddl they would not need VoltDB."
                  .formatted(cause.getMessage())));
    }
  }

  synchronized void refresh() {
    try {
      history.refresh();
      failure = null;
    } catch (IOException e) {
      failure = e;
    }
    if (history.versions().size() != known.versions().size()) {
      known = new Known(history.versions(), new ConcurrentHashMap<>());
    }
    confirmedThrough = history.confirmedThrough();
  }

  private List<Period> periods(String stream) {
    Known now = known;
    return now.periods().computeIfAbsent(stream, name -> periods(name, now.versions()));
  }

  /** The first schema seen is taken to have held before, and the last to hold for ever. */
  private List<Period> periods(String stream, List<Version> versions) {
    List<Period> periods = new ArrayList<>();
    for (int i = 0; i < versions.size(); i++) {
      Optional<Schema> schema =
          parse(versions.get(i)).find(stream).map(found -> Schema.ofStream(found.columns()));
      long from = periods.isEmpty() ? Long.MIN_VALUE : versions.get(i).notBefore() - SKEW_MICROS;
      long to =
          i + 1 == versions.size() ? Long.MAX_VALUE : versions.get(i + 1).firstSeen() + SKEW_MICROS;
      if (schema.isPresent()) {
        if (!periods.isEmpty() && periods.get(periods.size() - 1).schema().equals(schema.get())) {
          from = periods.remove(periods.size() - 1).from();
        }
        periods.add(new Period(from, to, schema.get()));
      }
    }
    return periods;
  }

  private Ddl parse(Version version) {
    synchronized (parsed) {
      return parsed.computeIfAbsent(version.ddl(), Ddl::parse);
    }
  }

  @Override
  public void close() {
    poller.shutdownNow();
    release.run();
  }
}
