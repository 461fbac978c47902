package io.voltlake.check.bench;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.table.S3Access;
import io.voltlake.check.table.TableLocation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A daemon as it runs in production, with its lake on disk or on a MinIO of its own. */
final class BenchLake implements AutoCloseable {
  /**
   * This flag is the JVM's default, but giving it makes the launcher skip the class archive that
   * {@code voltlake prepare} made.
   */
  static final String NO_CLASS_ARCHIVE = "-Xshare:auto";

  /** The lake's folder in a bucket. */
  static final String PREFIX = "bench";

  private static final Pattern HEAP_TOTAL = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");

  private final Trial trial;
  private final String uri;
  private final S3Access s3;
  private final DaemonProcess daemon;

  private BenchLake(Trial trial, String uri, S3Access s3) {
    this.trial = trial;
    this.uri = uri;
    this.s3 = s3;
    String options =
        NO_CLASS_ARCHIVE + (trial.profiled() ? " -XX:StartFlightRecording=settings=profile" : "");
    daemon =
        new DaemonProcess(trial.directory().resolve("daemon.log"), uri)
            .environment(Map.of("JAVA_OPTS", options));
  }

  static BenchLake onDisk(Trial trial) {
    return new BenchLake(
        trial, trial.directory().resolve("lake").toString(), S3Access.from(Map.of()));
  }

  static BenchLake on(MinioServer minio, Trial trial) {
    S3Access s3 =
        S3Access.of(minio.endpoint().toString(), MinioServer.ACCESS_KEY, minio.secretKey());
    BenchLake lake = new BenchLake(trial, minio.uri(PREFIX), s3);
    lake.daemon.set(minio.settings()).environment(minio.environment());
    return lake;
  }

  BenchLake set(Map<String, String> settings) {
    daemon.set(settings);
    return this;
  }

  /** Starts the daemon without waiting for it. */
  BenchLake launch() {
    daemon.set(trial.settings()).launch();
    return this;
  }

  BenchLake start() {
    launch().daemon.awaitWriter();
    return this;
  }

  DaemonProcess daemon() {
    return daemon;
  }

  TableLocation table(String stream) {
    return TableLocation.of(uri + "/" + stream, s3);
  }

  /** How many cuts have been published. */
  long cuts() {
    return daemon.status().orElseThrow().at("/cut/number").asLong();
  }

  Usage usage() {
    return Usage.of(daemon.process());
  }

  /** What is left on the daemon's heap after a full collection. */
  double liveHeapMegabytes() {
    Matcher total = HEAP_TOTAL.matcher(jcmd("GC.class_histogram"));
    if (!total.find()) {
      throw new ClusterException("jcmd gave no heap size; see " + jcmdLog());
    }
    return Long.parseLong(total.group(1)) / 1048576.0;
  }

  private String jcmd(String... request) {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    List<String> command =
        Stream.concat(Stream.of(jcmd, "" + daemon.process().pid()), Stream.of(request)).toList();
    try (Child child = Child.start("jcmd", jcmdLog(), command)) {
      child.awaitSuccess(Duration.ofMinutes(2));
      return child.output();
    }
  }

  private Path jcmdLog() {
    return trial.directory().resolve("jcmd.log");
  }

  @Override
  public void close() {
    try (daemon) {
      if (trial.profiled() && daemon.isAlive()) {
        jcmd("JFR.dump", "filename=" + trial.directory().resolve("daemon.jfr"));
      }
    }
  }
}
