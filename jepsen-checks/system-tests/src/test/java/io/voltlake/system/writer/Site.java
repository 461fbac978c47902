package io.voltlake.system.writer;

import static org.awaitility.Awaitility.await;

import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.S3Access;
import io.voltlake.check.table.TableLocation;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.awaitility.core.ConditionFactory;

/** An empty lake for a test, and the daemons on it. On MinIO they reach it through a proxy. */
final class Site implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(2);

  enum Kind {
    DISK,
    MINIO
  }

  private final Path directory;
  private final String uri;
  private final MinioServer minio;
  private final FaultProxy proxy;
  private final ObjectStore store;
  private final List<DaemonProcess> daemons = new ArrayList<>();

  Site(Kind kind, MinioServer minio, Path parent) throws IOException {
    String name = "a lake " + UUID.randomUUID();
    this.minio = minio;
    directory = Files.createDirectories(parent.resolve(name));
    uri = kind == Kind.DISK ? directory.resolve("lake").toString() : minio.uri(name);
    proxy = FaultProxy.start(minio.endpoint());
    store = open(uri, minio, MinioServer.ACCESS_KEY, minio.secretKey());
  }

  static ObjectStore open(String uri, MinioServer minio, String accessKey, String secretKey)
      throws IOException {
    Map<String, String> settings = new HashMap<>(minio.settings());
    settings.put("s3.access.key", accessKey);
    settings.put("s3.secret.key", secretKey);
    return Stores.open(uri, new Settings(settings));
  }

  static ConditionFactory patiently() {
    return await().atMost(PATIENCE).pollInSameThread().pollDelay(Duration.ZERO);
  }

  /** A daemon that is not yet started. Unless a test says otherwise, it merges no files. */
  DaemonProcess daemon(String lease) {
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

  FaultProxy proxy() {
    return proxy;
  }

  /** A table's objects, reached without the proxy. */
  ObjectStore objects(String table) {
    return store.at(table);
  }

  RawLog log(String table) {
    return new RawLog(objects(table));
  }

  /** The table as Delta Kernel reads it. */
  DeltaTable table(String name) {
    return location(name).latest();
  }

  /** The sorted ids in a table, or none if it does not exist yet. */
  List<Long> ids(String table) {
    return location(table).find().map(found -> found.longs("id")).orElse(List.of());
  }

  long epoch(String table) {
    return table(table).txn("voltlake.epoch").orElseThrow();
  }

  /** The daemons' logs go to the test's output, since their folder is about to be deleted. */
  @Override
  public void close() throws IOException {
    for (DaemonProcess daemon : daemons) {
      daemon.kill();
      Path log = directory.resolve("daemon" + daemons.indexOf(daemon) + ".log");
      if (Files.exists(log)) {
        System.out.println("--- " + log + "\n" + Files.readString(log));
      }
    }
    proxy.close();
    store.close();
  }

  private TableLocation location(String table) {
    return TableLocation.of(
        store.uri(table),
        S3Access.of(minio.endpoint().toString(), MinioServer.ACCESS_KEY, minio.secretKey()));
  }
}
