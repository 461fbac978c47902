package io.voltlake.check.minio;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A release of the MinIO server, and where to get its program. */
public enum MinioRelease {
  /** Honours If-None-Match. A {@code minio} on PATH stands in for it. */
  CURRENT("2025.01.20.14.49.07"),
  /** Ignores If-None-Match without a word. */
  UNCONDITIONAL("2024.02.06.21.36.22");

  private final String version;

  MinioRelease(String version) {
    this.version = version;
  }

  /** Finds the program, and installs it from conda-forge on first use. */
  public Path program() throws IOException {
    return program(
        Objects.requireNonNullElse(System.getenv("PATH"), ""),
        Path.of(System.getProperty("user.home"), ".cache", "voltlake"));
  }

  synchronized Path program(String searchPath, Path cache) throws IOException {
    Optional<Path> own = this == CURRENT ? find(searchPath, "minio") : Optional.empty();
    if (own.isPresent()) {
      return own.get();
    }
    Path prefix = cache.resolve("minio-" + version.substring(0, 4));
    Path program = prefix.resolve("bin/minio");
    Files.createDirectories(cache);
    try (FileChannel lockFile =
            FileChannel.open(
                Path.of(prefix + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock installing = lockFile.lock()) {
      if (installing.isValid() && !Files.isExecutable(program)) {
        install(installer(searchPath), prefix);
      }
    }
    return program;
  }

  private Path installer(String searchPath) throws IOException {
    return Stream.of("micromamba", "mamba", "conda")
        .flatMap(name -> find(searchPath, name).stream())
        .findFirst()
        .orElseThrow(
            () ->
                new IOException(
                    "MinIO is needed, and is not installed. "
                        + (this == CURRENT ? "Put minio (2025-01-20 or later) on PATH, or i" : "I")
                        + "nstall micromamba, mamba or conda, and conda-forge's minio-server "
                        + version
                        + " is fetched for you."));
  }

  private void install(Path installer, Path prefix) throws IOException {
    Path log = Path.of(prefix + ".log");
    Process process =
        new ProcessBuilder(
                installer.toString(),
                "create",
                "--yes",
                "--prefix=" + prefix,
                "--override-channels",
                "--channel=conda-forge",
                "minio-server=" + version)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      if (!process.waitFor(10, TimeUnit.MINUTES) || process.exitValue() != 0) {
        throw new IOException(installer + " could not install minio-server. See " + log);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while installing MinIO");
    } finally {
      process.destroyForcibly();
    }
  }

  private static Optional<Path> find(String searchPath, String name) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(searchPath)
        .filter(directory -> !directory.isEmpty())
        .map(directory -> Path.of(directory, name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }
}
