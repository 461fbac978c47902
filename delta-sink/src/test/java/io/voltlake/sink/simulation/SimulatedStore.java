package io.voltlake.sink.simulation;

import io.voltlake.sink.storage.ObjectStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;

/** One process's view of the bucket, below a prefix. */
record SimulatedStore(Bucket bucket, Link link, String prefix) implements ObjectStore {
  enum Verb {
    READ,
    LIST,
    CREATE,
    PUT,
    DELETE
  }

  record Request(Verb verb, String key) {}

  /** Carries requests to the bucket. */
  interface Link {
    Link PERFECT =
        new Link() {
          @Override
          public <T> T send(Request request, Supplier<T> effect) {
            return effect.get();
          }
        };

    <T> T send(Request request, Supplier<T> effect) throws IOException;

    /** The epoch under which the sender writes, or 0. */
    default long epoch() {
      return 0;
    }
  }

  private <T> T send(Verb verb, String key, Supplier<T> effect) throws IOException {
    return link.send(new Request(verb, prefix + key), effect);
  }

  @Override
  public String uri(String key) {
    return "sim://lake/" + prefix + key;
  }

  @Override
  public ObjectStore at(String directory) {
    return new SimulatedStore(bucket, link, prefix + directory + "/");
  }

  @Override
  public Optional<byte[]> read(String key) throws IOException {
    return send(Verb.READ, key, () -> bucket.get(prefix + key));
  }

  @Override
  public byte[] read(String key, long offset, int length) throws IOException {
    byte[] whole = read(key).orElseThrow(() -> new NoSuchFileException(key));
    return Arrays.copyOfRange(whole, (int) offset, (int) offset + length);
  }

  @Override
  public boolean putIfAbsent(String key, byte[] content) throws IOException {
    return send(Verb.CREATE, key, () -> bucket.putIfAbsent(prefix + key, content, link.epoch()));
  }

  @Override
  public void put(String key, byte[] content) throws IOException {
    send(Verb.PUT, key, () -> bucket.put(prefix + key, content));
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
    send(Verb.DELETE, key, () -> bucket.delete(prefix + key));
  }

  @Override
  public void list(String directory, String after, Visitor visitor) throws IOException {
    for (Entry entry : send(Verb.LIST, directory, () -> bucket.list(prefix + directory, after))) {
      visitor.visit(entry);
    }
  }

  @Override
  public void close() {}
}
