package io.voltlake.check.minio;

import io.voltlake.check.stores.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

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
    Programs programs = Programs.ofThisUser();
    return program(programs.searchPath(), programs.cache());
  }

  Path program(String searchPath, Path cache) throws IOException {
    Programs programs = new Programs(searchPath, cache);
    Optional<Path> own = this == CURRENT ? programs.onPath("minio") : Optional.empty();
    return own.isPresent()
        ? own.get()
        : programs.fromConda(
            "minio-" + version.substring(0, 4), "minio-server=" + version, "minio");
  }
}
