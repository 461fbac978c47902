package io.voltlake.check.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/**
 * The classes of the VoltDB server, parsed once and kept in the cache, so that each node starts
 * sooner. It changes nothing about a running server, and without it servers only start more slowly.
 */
public final class ClassArchive {
  private static final Duration LIMIT = Duration.ofMinutes(4);

  private ClassArchive() {}

  /** Makes the archive unless it exists. That repays itself after about ten starts. */
  public static void make(Path scratch) throws IOException {
    List<Path> jars = VoltCluster.fetchServer();
    Path archive = fileFor(jars);
    if (Files.exists(archive)) {
      return;
    }
    Path classes = Files.createDirectories(scratch).toAbsolutePath().resolve("classes.txt");
    try (VoltCluster volt =
        VoltCluster.in(scratch).jvmFlags("-XX:DumpLoadedClassList=" + classes).start()) {
      volt.ddl("CREATE TABLE t (id BIGINT NOT NULL PRIMARY KEY); PARTITION TABLE t ON COLUMN id;");
      volt.call("T.insert", 1);
      volt.sql("SELECT count(*) FROM t WHERE id > 0");
      volt.snapshot();
    }
    Path draft = Path.of(archive + "." + ProcessHandle.current().pid());
    List<String> command = Child.java("1g");
    command.addAll(
        List.of(
            "-Xshare:dump",
            "-XX:SharedClassListFile=" + classes,
            "-XX:SharedArchiveFile=" + draft,
            "-cp",
            MavenClassPath.join(jars)));
    try (Child dump = Child.start("the archiving JVM", scratch.resolve("dump.log"), command)) {
      dump.awaitSuccess(LIMIT);
    }
    Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
  }

  /** The flags for a JVM whose class path begins with the server's jars. */
  static List<String> flags(List<Path> jars) {
    Path archive = fileFor(jars);
    return Files.exists(archive) ? List.of("-XX:SharedArchiveFile=" + archive) : List.of();
  }

  /** An archive serves only the JVM that made it, and only while no jar has been fetched again. */
  private static Path fileFor(List<Path> jars) {
    int key =
        Objects.hash(
            System.getProperty("java.home"),
            System.getProperty("java.vm.version"),
            jars.stream().map(jar -> jar + " " + jar.toFile().lastModified()).toList());
    return MavenClassPath.cache().resolve("voltdb-" + Integer.toHexString(key) + ".jsa");
  }
}
