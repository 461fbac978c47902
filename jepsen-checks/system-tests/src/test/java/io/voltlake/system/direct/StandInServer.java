package io.voltlake.system.direct;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.cluster.Installation;
import io.voltlake.check.cluster.MavenClassPath;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import javax.tools.ToolProvider;

/**
 * Loads the built connector jar beside a real VoltDB client jar. The server's few export classes
 * are in no client jar, so ours in {@code stand-in/} are compiled against it in their place.
 */
public final class StandInServer {
  private static final List<String> CLASSES =
      List.of(
          "AdvertisedDataSource", "ExportRow", "ExportClientBase", "ExportDecoderBase", "Engine");

  /** A column's value; the type is the name of a VoltType. */
  public record Value(String column, String type, Object value) {}

  /** One partition of one stream, with its decoder. */
  public interface Source extends AutoCloseable {
    Executor decoderExecutor();

    /** Exports a block of one row. The future fails if the decoder hands the block back. */
    Future<?> export(Executor thread, long sequence, List<Value> row);

    void pause();

    void resume();

    @Override
    void close();
  }

  private final ClassLoader loader;

  StandInServer(String clientVersion, String guavaPackage, Path parent) throws IOException {
    Path classes = Files.createDirectories(parent.resolve(clientVersion));
    List<Path> path =
        new ArrayList<>(
            MavenClassPath.fetch(StandInServer.class, "client-" + clientVersion + "-pom.xml"));
    path.add(Installation.locationOf(StandInServer.class));
    List<String> javac =
        new ArrayList<>(
            List.of("-proc:none", "-d", classes.toString(), "-cp", MavenClassPath.join(path)));
    for (String name : CLASSES) {
      try (InputStream in = StandInServer.class.getResourceAsStream("stand-in/" + name + ".txt")) {
        String source = new String(requireNonNull(in).readAllBytes(), UTF_8);
        Path file = classes.resolve(name + ".java");
        javac.add(Files.writeString(file, source.replace("GUAVA", guavaPackage)).toString());
      }
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, javac.toArray(String[]::new)))
        .isZero();
    path.addAll(List.of(classes, Installation.connectorJar()));
    List<URL> urls = new ArrayList<>();
    for (Path entry : path) {
      urls.add(entry.toUri().toURL());
    }
    loader = new URLClassLoader(urls.toArray(URL[]::new), new OnlyThisClass());
  }

  Source open(String sink, String stream) throws ReflectiveOperationException {
    return (Source)
        loader
            .loadClass("Engine")
            .getConstructor(String.class, String.class)
            .newInstance(sink, stream);
  }

  /** Hides the tests' own VoltDB client and Guava from the connector. */
  private static final class OnlyThisClass extends ClassLoader {
    OnlyThisClass() {
      super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return name.startsWith(StandInServer.class.getName())
          ? Class.forName(name)
          : super.findClass(name);
    }
  }
}
