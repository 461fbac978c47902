package io.voltlake.check.cluster;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** One VoltDB server. It keeps its folder and ports across restarts. */
public final class VoltNode extends Restartable {
  /** Relative, so that each node writes into its own root. */
  static final String SNAPSHOTS = "voltdbroot/snapshots";

  private static final Duration START_LIMIT = Duration.ofMinutes(4);
  private static final String READY = "Server completed initialization";

  private final String name;
  private final Path directory;
  private final Host host;
  private final List<String> jvm;
  private final int clientPort = Ports.free();
  private final int adminPort = Ports.free();
  private final int internalPort = Ports.free();
  private final int zooKeeperPort = Ports.free();

  VoltNode(String name, Path parent, Host host, List<String> jvm) {
    this.name = name;
    this.directory = parent.resolve(name);
    this.host = host;
    this.jvm = jvm;
  }

  public String name() {
    return name;
  }

  public Host host() {
    return host;
  }

  /** {@code host:port} for clients. */
  public String address() {
    return host.address() + ":" + clientPort;
  }

  public String adminAddress() {
    return host.address() + ":" + adminPort;
  }

  /** The server's working folder, which holds {@code voltdbroot} and the log. */
  public Path directory() {
    return directory;
  }

  String meshAddress() {
    return host.address() + ":" + internalPort;
  }

  void initialize(String deployment) {
    try (InputStream logging = getClass().getResourceAsStream("voltdb-log4j.properties")) {
      Files.createDirectories(directory);
      Files.write(directory.resolve("log4j.properties"), requireNonNull(logging).readAllBytes());
      Files.writeString(directory.resolve("deployment.xml"), deployment);
    } catch (IOException e) {
      throw new ClusterException("cannot write to " + directory + ": " + e, e);
    }
    launch("initialize deployment deployment.xml force");
  }

  void awaitInitialized() {
    process().awaitSuccess(START_LIMIT);
  }

  /**
   * The one command that starts, recovers or rejoins, depending on the state of the other nodes.
   */
  void probe(List<VoltNode> members) {
    String mesh = members.stream().map(VoltNode::meshAddress).collect(Collectors.joining(","));
    launch(
        String.join(
            " ",
            "probe mesh " + mesh,
            "hostcount " + members.size(),
            "port " + address(),
            "adminport " + adminAddress(),
            "internalport " + meshAddress(),
            "zkport 127.0.0.1:" + zooKeeperPort,
            "internalinterface " + host.address(),
            "externalinterface " + host.address()));
  }

  void awaitReady() {
    process().awaitLine(READY, START_LIMIT);
  }

  void deleteSnapshotsExcept(String nonce) {
    delete(directory.resolve(SNAPSHOTS), file -> !file.matches(nonce + "[-.].*"));
  }

  private static void delete(Path folder, Predicate<String> name) {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        if (name.test(file.getFileName().toString()) && Files.isRegularFile(file)) {
          Files.delete(file);
        }
      }
    } catch (IOException e) {
      throw new ClusterException("cannot tidy " + folder + ": " + e, e);
    }
  }

  private void launch(String arguments) {
    List<String> command = new ArrayList<>(jvm);
    // The server unpacks its native libraries at each start, and kill -9 leaves them behind.
    delete(directory, file -> file.matches(".*\\.(so|jnilib|dylib)"));
    command.add(1, "-Djava.io.tmpdir=" + directory);
    command.addAll(List.of(arguments.split(" ")));
    command.addAll(List.of("voltdbroot", directory.toString()));
    ProcessBuilder builder = new ProcessBuilder(host.command(command));
    process =
        Child.start(
            "VoltDB " + name,
            directory.resolve("voltdb.log"),
            builder.directory(directory.toFile()));
  }
}
