package io.voltlake.sink.simulation;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/** The objects that all simulated processes share. The oracle sees each change as it happens. */
final class Bucket {
  private record Stored(byte[] content, long modifiedMillis) {}

  // In the order of creation, so that random file names do not steer a seeded run.
  private final Map<String, Stored> objects = new LinkedHashMap<>();
  private final LongSupplier millis;
  private final Oracle oracle;
  private final boolean honoursPutIfAbsent;

  Bucket(LongSupplier millis, Oracle oracle, boolean honoursPutIfAbsent) {
    this.millis = millis;
    this.oracle = oracle;
    this.honoursPutIfAbsent = honoursPutIfAbsent;
  }

  /** A view without faults. */
  ObjectStore reliable() {
    return new SimulatedStore(this, () -> SimulatedStore.Fate.NORMAL, Runnable::run, () -> 0);
  }

  Optional<byte[]> get(String key) {
    return Optional.ofNullable(objects.get(key)).map(Stored::content);
  }

  boolean put(String key, byte[] content) {
    objects.put(key, new Stored(content, millis.getAsLong()));
    return true;
  }

  boolean putIfAbsent(String key, byte[] content, long authorsEpoch) {
    if (objects.containsKey(key) && honoursPutIfAbsent) {
      return Arrays.equals(objects.get(key).content(), content);
    }
    put(key, content);
    oracle.created(key, content, authorsEpoch, reliable());
    return true;
  }

  boolean delete(String key) {
    oracle.deleted(key);
    return objects.remove(key) != null;
  }

  List<ObjectStore.Entry> list(String directory, String after) {
    String prefix = directory.isEmpty() ? "" : directory + "/";
    Map<String, ObjectStore.Entry> children = new LinkedHashMap<>();
    objects.forEach(
        (key, stored) -> {
          String[] parts =
              key.startsWith(prefix)
                  ? key.substring(prefix.length()).split("/", 2)
                  : new String[] {""};
          if (parts[0].compareTo(after) > 0) {
            children.put(
                parts[0],
                new ObjectStore.Entry(
                    parts[0], parts.length > 1, stored.content().length, stored.modifiedMillis()));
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
