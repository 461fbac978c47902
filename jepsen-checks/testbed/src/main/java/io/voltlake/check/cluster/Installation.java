package io.voltlake.check.cluster;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds Voltlake's own files, in a checkout or an unpacked archive, from {@code voltlake.home}. */
public final class Installation {
  private Installation() {}

  public static Path home() {
    String home = System.getProperty("voltlake.home");
    if (home == null) {
      throw new ClusterException("voltlake.home is not set: start this through its launcher");
    }
    return Path.of(home).toAbsolutePath().normalize();
  }

  /** {@code voltlake} or {@code voltlake-check}. */
  public static Path launcher(String name) {
    return home().resolve("bin").resolve(name);
  }

  /** A launcher's command, set to run on this JVM's JDK and to ignore inherited settings. */
  public static ProcessBuilder command(String launcher, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(launcher(launcher).toString()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.startsWith("VOLTLAKE_"));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    return builder;
  }

  public static Path connectorJar() {
    Path packaged = home().resolve("connector/voltlake-connector.jar");
    Path built = home().resolveSibling("export-connector/target/voltlake-connector.jar");
    return Stream.of(packaged, built)
        .filter(Files::exists)
        .findFirst()
        .orElseThrow(
            () -> new ClusterException(built + " is missing: run mvn -DskipTests package"));
  }

  /** The jar or folder that a class was loaded from. */
  public static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new ClusterException("cannot locate " + type.getName(), e);
    }
  }
}
