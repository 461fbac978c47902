package io.voltlake.check.stores;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.ClusterException;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Installs a server's program on first use, each into a folder of its own.
 *
 * @param searchPath where to look for installers, written as PATH is
 * @param cache holds the folders
 */
public record Programs(String searchPath, Path cache) {
  private interface Installer {
    List<String> command() throws IOException;
  }

  public static Programs ofThisUser() {
    return new Programs(
        Objects.requireNonNullElse(System.getenv("PATH"), ""),
        Path.of(System.getProperty("user.home"), ".cache", "voltlake"));
  }

  public Optional<Path> onPath(String name) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(searchPath)
        .filter(directory -> !directory.isEmpty())
        .map(directory -> Path.of(directory, name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  /** A program of a conda-forge package, with any libraries. Each is {@code name=version}. */
  public Path fromConda(String folder, String pack, String program, String... libraries)
      throws IOException {
    Path prefix = cache.resolve(folder);
    return install(
        prefix,
        prefix.resolve("bin").resolve(program),
        () ->
            Stream.concat(
                    Stream.of(
                        installer(pack, "micromamba", "mamba", "conda"),
                        "create",
                        "--yes",
                        "--prefix=" + prefix,
                        "--override-channels",
                        "--channel=conda-forge",
                        pack),
                    Stream.of(libraries))
                .toList());
  }

  /** A program of an npm package, which is given as {@code name@version}. */
  Path fromNpm(String pack, String program) throws IOException {
    Path prefix = cache.resolve(pack.replace('@', '-'));
    return install(
        prefix,
        prefix.resolve("node_modules/.bin").resolve(program),
        () ->
            List.of(
                installer(pack, "npm"),
                "install",
                "--prefix=" + prefix,
                "--ignore-scripts",
                "--no-audit",
                "--no-fund",
                pack));
  }

  private String installer(String pack, String... names) throws IOException {
    return Stream.of(names)
        .flatMap(name -> onPath(name).stream())
        .findFirst()
        .orElseThrow(
            () ->
                new IOException(
                    "%s is needed, and is not installed. Put %s on PATH, and it is fetched for you."
                        .formatted(pack, String.join(" or ", names))))
        .toString();
  }

  /** The file lock keeps other processes out, and the monitor other threads. */
  private static synchronized Path install(Path prefix, Path program, Installer installer)
      throws IOException {
    Files.createDirectories(prefix.getParent());
    try (FileChannel lockFile =
            FileChannel.open(
                Path.of(prefix + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock installing = lockFile.lock()) {
      if (installing.isValid() && !Files.isExecutable(program)) {
        try (Child child =
            Child.start("the installer", Path.of(prefix + ".log"), installer.command())) {
          child.awaitSuccess(Duration.ofMinutes(10));
        } catch (ClusterException e) {
          throw new IOException(e.getMessage(), e);
        }
      }
    }
    return program;
  }
}
