package io.voltlake.sink.volt;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.cut.Database;
import io.voltlake.sink.cut.ExportLayout;
import io.voltlake.sink.cut.ExportStatistics;
import io.voltlake.sink.cut.Source;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.voltdb.VoltTable;
import org.voltdb.VoltTableRow;

/** A running VoltDB: its catalog, its export statistics and its barrier. Safe for many threads. */
public final class VoltDatabase implements Database, CatalogHistory.Source, Closeable {
  private final Settings settings;
  private final VoltConnection connection;
  private @Nullable VoltCatalog catalog;
  private String catalogUpdates = "";

  /** The database at {@code volt.servers}. It connects at the first call. */
  public VoltDatabase(Settings settings) {
    this(settings, new VoltConnection(settings));
  }

  public VoltDatabase(Settings settings, VoltConnection connection) {
    this.settings = settings;
    this.connection = connection;
  }

  /** For queries and other calls. */
  public VoltConnection connection() {
    return connection;
  }

  /** The catalog as it is now. While it has not changed, this costs one small call. */
  public synchronized VoltCatalog catalog() throws IOException {
    VoltConnection.Answer overview = connection.ask("@SystemInformation", "OVERVIEW");
    Set<String> checksums = values(overview.table(), "CATALOGCRC");
    // A change of the deployment leaves the checksum alone, but has a duration of its own.
    String updates =
        List.of(
                overview.databaseStarted(),
                checksums,
                values(overview.table(), "LAST_UPDATECORE_DURATION"))
            .toString();
    if (catalog == null || !updates.equals(catalogUpdates)) {
      catalog = VoltCatalog.read(connection, String.join(",", checksums));
      catalogUpdates = updates;
    }
    return catalog;
  }

  @Override
  public String ddl() throws IOException {
    return catalog()
        .ddl()
        .orElseThrow(
            () -> new IOException("this VoltDB does not give out its DDL. Set schema.ddl to it."));
  }

  /** In microseconds. */
  @Override
  public long clock() throws IOException {
    return partitionCount().getLong("TIMESTAMP") * 1000;
  }

  private VoltTableRow partitionCount() throws IOException {
    return connection.call("@Statistics", "PARTITIONCOUNT", 0).fetchRow(0);
  }

  /** When the longest-running node started, in microseconds. */
  public long oldestNodeStarted() throws IOException {
    return values(connection.call("@SystemInformation", "OVERVIEW"), "STARTTIME").stream()
        .mapToLong(millis -> Long.parseLong(millis) * 1000)
        .min()
        .orElseThrow(() -> new IOException("VoltDB does not say when it started"));
  }

  @Override
  public ExportLayout layout() throws IOException {
    VoltCatalog now = catalog();
    Map<String, ExportLayout.Stream> streams = new HashMap<>();
    for (String name : now.columns().keySet()) {
      streams.put(
          name,
          new ExportLayout.Stream(now.replicatedTables().contains(name), now.maxRowBytes(name)));
    }
    Duration flushInterval =
        now.flushInterval()
            .or(() -> settings.find(VoltSettings.FLUSH_INTERVAL))
            .orElseThrow(
                () ->
                    new IOException(
                        "this VoltDB does not tell its export flush interval, which cuts need. Set volt.flush.interval to the one in its deployment file."));
    long partitions = partitionCount().getLong("PARTITION_COUNT");
    return new ExportLayout(now.version(), Math.toIntExact(partitions), flushInterval, streams);
  }

  @Override
  public ExportStatistics statistics() throws IOException {
    VoltConnection.Answer answer = connection.ask("@Statistics", "EXPORT", 0);
    VoltTable row = answer.table();
    List<ExportStatistics.Replica> replicas = new ArrayList<>();
    while (row.advanceRow()) {
      if (!"DROPPED".equals(row.getString("STATUS"))) {
        replicas.add(
            new ExportStatistics.Replica(
                new Source(VoltCatalog.name(row, "SOURCE"), row.getLong("PARTITION_ID")),
                Objects.toString(row.getString("TARGET"), ""),
                row.getLong("HOST_ID"),
                row.getLong("TIMESTAMP") * 1000,
                row.getLong("TUPLE_COUNT"),
                row.getLong("TUPLE_PENDING"),
                Math.max(0, row.getTimestampAsLong("LAST_QUEUED_TIMESTAMP")),
                Math.max(0, row.getTimestampAsLong("LAST_ACKED_TIMESTAMP")),
                "TRUE".equalsIgnoreCase(row.getString("ACTIVE")),
                "BLOCKED".equals(row.getString("STATUS"))));
      }
    }
    return new ExportStatistics(answer.databaseStarted(), replicas);
  }

  @Override
  public void barrier() throws IOException {
    connection.call("@Quiesce");
  }

  @Override
  public void fence() throws IOException {
    connection.call("@PingPartitions", 0);
  }

  @Override
  public void close() {
    connection.close();
  }

  private static Set<String> values(VoltTable overview, String key) {
    Set<String> values = new TreeSet<>();
    overview.resetRowPosition();
    while (overview.advanceRow()) {
      if (overview.getString("KEY").equals(key)) {
        values.add(overview.getString("VALUE"));
      }
    }
    return values;
  }
}
