package io.voltlake.check.demo;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Prepares the demo's folder without touching anything that the demo did not make. */
final class DemoFolder {
  static final String HISTORY = "history.edn";

  private static final String MARKER = ".voltlake-demo";
  private static final List<String> OUTPUT =
      List.of("lake", "minio", "voltdb", "kafka", "daemon-0.log", "schema.sql", HISTORY);

  private DemoFolder() {}

  /**
   * Moves an earlier demo's output aside, since a new database would write the same ids.
   *
   * @throws FileAlreadyExistsException if something else is in the way
   */
  static void prepare(Path directory) throws IOException {
    Files.createDirectories(directory);
    List<Path> present = OUTPUT.stream().map(directory::resolve).filter(DemoFolder::inUse).toList();
    if (!present.isEmpty()) {
      if (!Files.exists(directory.resolve(MARKER))) {
        throw new FileAlreadyExistsException(present.get(0).toString());
      }
      Path aside = Files.createTempDirectory(directory, "earlier-");
      for (Path path : present) {
        Files.move(path, aside.resolve(path.getFileName()));
      }
      LoggerFactory.getLogger(DemoFolder.class).info("Moved the last demo's files to {}", aside);
    }
    Files.writeString(
        directory.resolve(MARKER), "This folder holds the output of voltlake demo.\n");
  }

  private static boolean inUse(Path path) {
    String[] content = path.toFile().list();
    return content == null ? Files.exists(path) : content.length > 0;
  }
}
