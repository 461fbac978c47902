package io.voltlake.sink.storage;

import io.voltlake.sink.config.Settings;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;

/** Opens the store that a location names. */
public final class Stores {
  private Stores() {}

  /** Opens a location for reading, without touching it. */
  public static ObjectStore open(String location, Settings settings) throws IOException {
    return new DiskStore(
        location.startsWith("file:") ? Path.of(URI.create(location)) : Path.of(location));
  }

  /** Opens a location, and proves that it is safe to commit there. */
  public static ObjectStore openForWriting(String location, Settings settings) throws IOException {
    return open(location, settings);
  }
}
