package io.voltlake.sink.simulation;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/** The objects that all simulated processes share. */
final class Bucket {
  /** Sees each change as it happens. */
  interface Watcher {
    /** {@code authorsEpoch} is 0 unless the author holds the lease, or thinks so. */
    void created(String key, byte[] content, long authorsEpoch);

    void deleted(String key);
  }

  private record Stored(byte[] content, long modifiedMillis) {}

  // In the order of creation, so that random file names do not steer a seeded run.
  private final Map<String, Stored> objects = new LinkedHashMap<>();
  private final List<Watcher> watchers = new ArrayList<>();
  private final LongSupplier millis;

  Bucket(LongSupplier millis) {
    this.millis = millis;
  }

  void watch(Watcher watcher) {
    watchers.add(watcher);
  }

  /** A view without faults or delays. */
  ObjectStore reliable() {
    return new SimulatedStore(this, SimulatedStore.Link.PERFECT, "");
  }

  Optional<byte[]> get(String key) {
    return Optional.ofNullable(objects.get(key)).map(Stored::content);
  }

  boolean put(String key, byte[] content) {
    objects.put(key, new Stored(content, millis.getAsLong()));
    return true;
  }

  boolean putIfAbsent(String key, byte[] content, long authorsEpoch) {
    if (objects.containsKey(key)) {
      return Arrays.equals(objects.get(key).content(), content);
    }
    put(key, content);
    watchers.forEach(watcher -> watcher.created(key, content, authorsEpoch));
    return true;
  }

  boolean delete(String key) {
    boolean existed = objects.remove(key) != null;
    if (existed) {
      watchers.forEach(watcher -> watcher.deleted(key));
    }
    return existed;
  }

  List<ObjectStore.Entry> list(String directory, String after) {
    String prefix = directory.isEmpty() || directory.endsWith("/") ? directory : directory + "/";
    Map<String, ObjectStore.Entry> children = new LinkedHashMap<>();
    objects.forEach(
        (key, stored) -> {
          String[] parts =
              key.startsWith(prefix)
                  ? key.substring(prefix.length()).split("/", 2)
                  : new String[] {""};
          if (parts[0].compareTo(after) > 0) {
            long wholeSeconds = stored.modifiedMillis() / 1000 * 1000; // As S3 lists them.
            children.put(
                parts[0],
                new ObjectStore.Entry(
                    parts[0], parts.length > 1, stored.content().length, wholeSeconds));
          }
        });
    return List.copyOf(children.values());
  }

  void copyTo(Path directory) throws IOException {
    for (Map.Entry<String, Stored> object : objects.entrySet()) {
      Files.createDirectories(directory.resolve(object.getKey()).getParent());
      Files.write(directory.resolve(object.getKey()), object.getValue().content());
    }
  }
}
