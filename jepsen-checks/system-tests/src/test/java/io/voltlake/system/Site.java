package io.voltlake.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.S3Access;
import io.voltlake.check.table.TableLocation;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.storage.Stores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.awaitility.core.ConditionFactory;
import org.voltdb.VoltTable;

/**
 * An empty lake for a test, the daemons on it and, if the test starts one, a VoltDB that feeds
 * them. On MinIO the daemons reach the lake through a proxy that can inject faults.
 */
public final class Site implements AutoCloseable {
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  public enum Kind {
    DISK,
    MINIO
  }

  private final Path directory;
  private final String uri;
  private final MinioServer minio;
  private final FaultProxy proxy;
  private final ObjectStore store;
  private final List<DaemonProcess> daemons = new ArrayList<>();
  private VoltCluster volt;
  private DaemonProcess writer;

  /** A lake in {@code directory/lake}. */
  public Site(Path directory) {
    this(directory, directory.resolve("lake").toString(), null);
  }

  public Site(Kind kind, MinioServer minio, Path parent) {
    this(kind, minio, parent.resolve("a lake " + UUID.randomUUID()), "lake");
  }

  private Site(Kind kind, MinioServer minio, Path directory, String name) {
    this(
        directory,
        kind == Kind.DISK
            ? directory.resolve(name).toString()
            : minio.uri(directory.getFileName().toString()),
        minio);
  }

  private Site(Path directory, String uri, MinioServer minio) {
    this.directory = directory;
    this.uri = uri;
    this.minio = minio;
    try {
      Files.createDirectories(directory);
      proxy = minio == null ? null : FaultProxy.start(minio.endpoint());
      store =
          minio == null
              ? Stores.open(uri, new Settings(Map.of()))
              : open(uri, minio, MinioServer.ACCESS_KEY, minio.secretKey());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A daemon for {@code directory/lake}, not yet started. */
  public static DaemonProcess daemonIn(Path directory, String name) {
    return new DaemonProcess(directory.resolve(name + ".log"), directory.resolve("lake").toString())
        .set("writer.lease", "2s");
  }

  /** Starts a daemon from {@link #daemonIn}, and a VoltDB that exports to the target. */
  public static Site withVolt(
      Path directory, DaemonProcess daemon, ExportTarget target, String... jvmFlags) {
    Site site = new Site(directory);
    daemon.launch();
    site.volt =
        VoltCluster.in(directory.resolve("volt"))
            .flushInterval(Duration.ofMillis(250))
            .jvmFlags(jvmFlags)
            .export(target)
            .start();
    site.writer = daemon.awaitWriter();
    return site;
  }

  /**
   * The same VoltDB, seen with the lake in {@code other/lake}. Only the original site needs
   * closing.
   */
  public Site withLakeIn(Path other) {
    Site site = new Site(other);
    site.volt = volt;
    return site;
  }

  public static ObjectStore open(String uri, MinioServer minio, String accessKey, String secretKey)
      throws IOException {
    Map<String, String> settings = new HashMap<>(minio.settings());
    settings.put("s3.access.key", accessKey);
    settings.put("s3.secret.key", secretKey);
    return Stores.open(uri, new Settings(settings));
  }

  public static ConditionFactory patiently() {
    return await().atMost(PATIENCE).pollInSameThread().pollDelay(Duration.ZERO);
  }

  /** A daemon that is not yet started. Unless a test says otherwise, it merges no files. */
  public DaemonProcess daemon(String lease) {
    DaemonProcess daemon =
        new DaemonProcess(directory.resolve("daemon" + daemons.size() + ".log"), uri)
            .set(proxy.settings())
            .set("writer.lease", lease)
            .set("compaction.enabled", "false")
            .environment(minio.environment())
            .environment(Map.of("JAVA_OPTS", "-XX:TieredStopAtLevel=1"));
    daemons.add(daemon);
    return daemon;
  }

  /** The daemon that {@link #withVolt} started. */
  public DaemonProcess daemon() {
    return requireNonNull(writer);
  }

  public VoltCluster volt() {
    return requireNonNull(volt);
  }

  /** The folder of a lake on disk. */
  public Path lake() {
    return Path.of(uri);
  }

  public FaultProxy proxy() {
    return proxy;
  }

  /** A table's objects, reached without the proxy. */
  public ObjectStore objects(String table) {
    return store.at(table);
  }

  /** The table as Delta Kernel reads it. */
  public DeltaTable table(String name) {
    return location(name).latest();
  }

  /** The sorted ids in a table, or none if it does not exist yet. */
  public List<Long> ids(String table) {
    return longs(table, "id");
  }

  /** A column's values in order, with repeats; empty until the table exists. */
  public List<Long> longs(String table, String column) {
    return location(table).find().map(found -> found.longs(column)).orElse(List.of());
  }

  public long count(String table) {
    return location(table).find().map(DeltaTable::count).orElse(0L);
  }

  public long epoch(String table) {
    return table(table).txn("voltlake.epoch").orElseThrow();
  }

  public void createStream(String name, String columns) {
    volt()
        .ddl(
            "CREATE STREAM %s PARTITION ON COLUMN id EXPORT TO TARGET lake (id BIGINT NOT NULL%s)"
                .formatted(name, columns));
  }

  /** Inserts the ids {@code first} to {@code last} into a stream with no other column. */
  public void insert(String stream, long first, long last) {
    for (long id = first; id <= last; id++) {
      volt().call(stream.toUpperCase(Locale.ROOT) + ".insert", id);
    }
  }

  /** Waits for the table to have so many rows and for VoltDB to have no more for it. */
  public List<Map<String, Object>> rows(String stream, int count) {
    // Reading the table over and over would slow the daemon that is draining a backlog into it.
    patiently().until(() -> pending(stream) == 0);
    patiently()
        .until(
            () ->
                DeltaTable.rowsOf(lake().resolve(stream)).size() >= count && pending(stream) == 0);
    List<Map<String, Object>> rows = DeltaTable.rowsOf(lake().resolve(stream));
    assertThat(rows.size()).as("rows of " + stream).isEqualTo(count);
    return rows;
  }

  public List<Long> awaitIds(String stream, int count) {
    return rows(stream, count).stream().map(row -> (Long) row.get("id")).sorted().toList();
  }

  /** The rows that VoltDB still holds because nobody has acknowledged them. */
  public long pending(String stream) {
    VoltTable sources = volt().call("@Statistics", "EXPORT", 0)[0];
    long pending = 0;
    while (sources.advanceRow()) {
      pending +=
          sources.getString("SOURCE").equalsIgnoreCase(stream)
              ? sources.getLong("TUPLE_PENDING")
              : 0;
    }
    return pending;
  }

  /** What {@code voltlake status} finds in the lake itself for a stream. */
  public JsonNode status(String stream) throws IOException {
    String answer = Finished.voltlake("status", "--json", "--set", "lake.uri=" + uri).out();
    return new ObjectMapper()
        .readTree(answer).findParents("stream").stream()
            .filter(table -> table.path("stream").asText().equals(stream))
            .findFirst()
            .orElseThrow();
  }

  /** Removes all streams and tables, since this edition lets only two of them export. */
  public void dropAll() {
    VoltTable tables = volt().call("@SystemCatalog", "TABLES")[0];
    while (tables.advanceRow()) {
      String kind = tables.getString("TABLE_TYPE").equals("EXPORT") ? "STREAM" : "TABLE";
      volt().ddl("DROP " + kind + " " + tables.getString("TABLE_NAME"));
    }
  }

  /** The daemons' logs go to the test's output, since their folder is about to be deleted. */
  @Override
  public void close() {
    if (volt != null) {
      volt.close();
      writer.close();
    }
    for (DaemonProcess daemon : daemons) {
      daemon.kill();
      Path log = directory.resolve("daemon" + daemons.indexOf(daemon) + ".log");
      if (Files.exists(log)) {
        System.out.println("--- " + log + "\n" + contentOf(log.toFile(), UTF_8));
      }
    }
    if (proxy != null) {
      assertThatCode(proxy::close).doesNotThrowAnyException();
    }
    store.close();
  }

  private TableLocation location(String table) {
    return minio == null
        ? TableLocation.of(lake().resolve(table))
        : TableLocation.of(
            store.uri(table),
            S3Access.of(minio.endpoint().toString(), MinioServer.ACCESS_KEY, minio.secretKey()));
  }
}
