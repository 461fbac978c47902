package io.voltlake.sink.simulation;

import io.voltlake.sink.storage.ObjectStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * One process's view of objects in memory. Before each request the process may die, or sleep while
 * the world goes on; a request may be refused, lose its reply, or take effect long afterwards.
 */
final class SimulatedStore implements ObjectStore {
  /** The death of a process, which no handler in it may survive. */
  static final class Crash extends VirtualMachineError {
    private static final long serialVersionUID = 1;
  }

  /** What happens to one request. */
  enum Fate {
    NORMAL,
    REFUSED,
    REPLY_LOST,
    LANDS_LATE,
    ALSO_LANDS_LATE,
    CRASH_BEFORE,
    CRASH_AFTER
  }

  private final Bucket bucket;
  private final Supplier<Fate> fates;
  private final Consumer<Runnable> later;
  private final LongSupplier epoch;

  SimulatedStore(
      Bucket bucket, Supplier<Fate> fates, Consumer<Runnable> later, LongSupplier epoch) {
    this.bucket = bucket;
    this.fates = fates;
    this.later = later;
    this.epoch = epoch;
  }

  private <T> T request(Supplier<T> effect) throws IOException {
    Fate fate = fates.get();
    if (fate == Fate.LANDS_LATE || fate == Fate.ALSO_LANDS_LATE) {
      later.accept(effect::get);
    }
    T result =
        fate == Fate.REFUSED || fate == Fate.LANDS_LATE || fate == Fate.CRASH_BEFORE
            ? null
            : effect.get();
    return switch (fate) {
      case NORMAL, ALSO_LANDS_LATE -> result;
      case CRASH_BEFORE, CRASH_AFTER -> throw new Crash();
      case REFUSED, REPLY_LOST, LANDS_LATE -> throw new IOException("simulated " + fate);
    };
  }

  @Override
  public String uri(String key) {
    return "sim://orders/" + key;
  }

  /** The lease and the one table share the root, where their keys do not collide. */
  @Override
  public ObjectStore at(String directory) {
    return this;
  }

  @Override
  public Optional<byte[]> read(String key) throws IOException {
    return request(() -> bucket.get(key));
  }

  @Override
  public byte[] read(String key, long offset, int length) throws IOException {
    byte[] whole = read(key).orElseThrow(() -> new NoSuchFileException(key));
    return Arrays.copyOfRange(whole, (int) offset, (int) offset + length);
  }

  @Override
  public boolean putIfAbsent(String key, byte[] content) throws IOException {
    long author = epoch.getAsLong();
    return request(() -> bucket.putIfAbsent(key, content, author));
  }

  @Override
  public void put(String key, byte[] content) throws IOException {
    request(() -> bucket.put(key, content));
  }

  @Override
  public Upload upload(String key) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    return new Upload() {
      @Override
      public void write(int value) {
        content.write(value);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        content.write(bytes, offset, length);
      }

      @Override
      public void finish() throws IOException {
        put(key, content.toByteArray());
      }
    };
  }

  @Override
  public void delete(String key) throws IOException {
    request(() -> bucket.delete(key));
  }

  @Override
  public void list(String directory, String after, Visitor visitor) throws IOException {
    for (Entry entry : request(() -> bucket.list(directory, after))) {
      visitor.visit(entry);
    }
  }

  @Override
  public void close() {}
}
