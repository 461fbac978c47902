package io.voltlake.sink.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.sink.admin.Admin;
import io.voltlake.sink.admin.Logging;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.kafka.KafkaRoute;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.Compaction;
import io.voltlake.sink.server.BlockServer;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.storage.Stores;
import io.voltlake.sink.text.BadRecord;
import io.voltlake.sink.text.MessageDecoder;
import io.voltlake.sink.text.SchemaHistory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.slf4j.LoggerFactory;

/**
 * Does a little of each kind of work, so that the JVM loads the classes for {@code voltlake
 * prepare} to archive. It reads none of the user's settings, and touches only a temporary folder
 * and a loopback port of its own.
 */
public final class Rehearsal {
  private static final String STREAM = "rehearsal";
  private static final String DDL =
      "CREATE STREAM rehearsal EXPORT TO TARGET lake (a DECIMAL, b FLOAT, c VARCHAR, d TIMESTAMP);";
  private static final int COMMITS = 12;

  private Rehearsal() {}

  public static void run() throws IOException {
    Path folder = Files.createTempDirectory("voltlake-rehearsal-");
    try (ServerSocket silent =
        new ServerSocket(0, 0, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
      Settings settings = settings(folder, "127.0.0.1:" + silent.getLocalPort());
      Logging.apply(settings);
      serve(settings);
      read(settings);
      callS3(settings);
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  private static Settings settings(Path folder, String silent) throws IOException {
    return new Settings(
        Map.ofEntries(
            Map.entry("lake.uri", folder.resolve("lake").toString()),
            Map.entry("schema.ddl", Files.writeString(folder.resolve("ddl"), DDL).toString()),
            Map.entry("checkpoint.interval", "10"),
            Map.entry("listen", "127.0.0.1:0"),
            Map.entry("admin.listen", "127.0.0.1:0"),
            Map.entry("log.level", "error"),
            Map.entry("kafka.bootstrap.servers", silent),
            Map.entry("s3.endpoint", "http://" + silent),
            Map.entry("s3.access.key", STREAM),
            Map.entry("s3.secret.key", STREAM),
            Map.entry("s3.timeout", "100ms"),
            Map.entry("s3.retry.time", "0s")));
  }

  @SuppressWarnings("try") // The server and the route have only to start.
  private static void serve(Settings settings) throws IOException {
    MessageDecoder decoder = new MessageDecoder(STREAM, SchemaHistory.load(settings), settings);
    try (Admin admin = Admin.start(settings);
        Lake lake = Lake.claiming(settings);
        BlockServer server = BlockServer.start(settings, lake);
        KafkaRoute route = KafkaRoute.start(settings, lake, admin.monitor()::sourceHealth)) {
      for (int commit = 0; commit < COMMITS; commit++) {
        decoder.decode(
            String.format(Locale.ROOT, "1,1,%d,0,0,1,1,1,a,NULL", commit).getBytes(UTF_8), 0);
        Batch batch = new Batch(STREAM, decoder.drain(), Map.of(), Batch.CAUGHT_UP);
        Lake.await(admin.monitor().watch(lake).submit(batch));
      }
    } catch (BadRecord e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Loads the classes that read: this opens the table from its checkpoint, and merges its files.
   */
  private static void read(Settings settings) throws IOException {
    try (Lake lake = Lake.guest(settings)) {
      new Compaction(lake.table(STREAM), () -> false).mergeAll();
    }
  }

  private static void callS3(Settings settings) {
    try (ObjectStore store = Stores.open("s3://" + STREAM, settings)) {
      store.put(STREAM, new byte[1]);
    } catch (IOException expected) {
      LoggerFactory.getLogger(Rehearsal.class).debug("No one answers there", expected);
    }
  }
}
