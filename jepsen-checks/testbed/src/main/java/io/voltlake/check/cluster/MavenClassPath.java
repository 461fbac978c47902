package io.voltlake.check.cluster;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fetches a server's jars from Maven Central at run time, by running {@code mvn} on a POM that is a
 * resource. The answer is cached under {@code ~/.cache/voltlake}, by the POM's content.
 */
public final class MavenClassPath {
  private static final Logger LOG = LoggerFactory.getLogger(MavenClassPath.class);
  private static final String GOAL =
      "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath";
  private static final Duration LIMIT = Duration.ofMinutes(20);

  private MavenClassPath() {}

  /** The jars of the POM {@code resource}, which lies beside {@code owner}. */
  public static synchronized List<Path> fetch(Class<?> owner, String resource) {
    try (InputStream in = requireNonNull(owner.getResourceAsStream(resource), resource)) {
      byte[] pom = in.readAllBytes();
      Path dir = Files.createDirectories(cache().resolve(UUID.nameUUIDFromBytes(pom).toString()));
      try (FileChannel lock =
          FileChannel.open(
              dir.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        lock.lock();
        Path list = dir.resolve("classpath");
        // Someone may have emptied the local Maven repository since the last fetch.
        if (!Files.exists(list) || !read(list).stream().allMatch(Files::exists)) {
          LOG.info("Fetching the jars of {} from Maven Central, on first use", resource);
          resolve(pom, list);
        }
        return read(list);
      }
    } catch (IOException e) {
      throw new ClusterException(
          "cannot use the cache " + cache() + " (XDG_CACHE_HOME moves it): " + e, e);
    }
  }

  /** The jars as the value of {@code java -cp}. */
  public static String join(List<Path> jars) {
    return jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  /** Where fetched things are kept. */
  public static Path cache() {
    String base = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    return (base.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(base))
        .toAbsolutePath()
        .resolve("voltlake");
  }

  private static void resolve(byte[] pom, Path list) throws IOException {
    Files.write(list.resolveSibling("pom.xml"), pom);
    Path draft = list.resolveSibling("classpath.new");
    ProcessBuilder maven =
        new ProcessBuilder("mvn", "-B", "-q", GOAL, "-Dmdep.outputFile=" + draft)
            .directory(requireNonNull(list.getParent()).toFile());
    maven.environment().put("JAVA_HOME", System.getProperty("java.home"));
    String name = "Maven (mvn must be on the PATH and reach Maven Central)";
    try (Child child = Child.start(name, list.resolveSibling("maven.log"), maven)) {
      child.awaitSuccess(LIMIT);
    }
    Files.move(draft, list, StandardCopyOption.ATOMIC_MOVE);
  }

  private static List<Path> read(Path list) throws IOException {
    return Stream.of(Files.readString(list).strip().split(File.pathSeparator))
        .map(Path::of)
        .toList();
  }
}
