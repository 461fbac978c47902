package io.voltlake.system.writer;

import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.system.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests that share a daemon, each with its own stream: first on a disk, then on MinIO. */
@ParameterizedClass
@EnumSource(Site.Kind.class)
abstract class OneDaemon {
  static Site site;
  static DaemonProcess daemon;
  private static MinioServer minio;

  @Parameter Site.Kind kind;

  @BeforeParameterizedClassInvocation
  static void start(Site.Kind kind, @TempDir Path directory) throws IOException {
    minio = MinioServer.start(directory.resolve("minio"));
    site = new Site(kind, minio, directory);
    daemon =
        site.daemon("60s")
            .set("checkpoint.interval", "10")
            .set("stream.regions.partition.by", "value:region")
            .set("stream.halted.foreign.changes", "halt")
            .start()
            .awaitWriter();
  }

  @AfterParameterizedClassInvocation(injectArguments = false)
  static void stop() throws IOException {
    site.close();
    minio.close();
  }

  /** The lines of the daemon's log that name a table. */
  static List<String> logged(String table) {
    String location = site.objects(table).uri("");
    return daemon.process().output().lines().filter(line -> line.contains(location)).toList();
  }
}
