package io.voltlake.sink.files;

import io.voltlake.sink.files.csv.BadFile;
import io.voltlake.sink.text.SchemaFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Hands out files in order, with the first bytes and the schemas of the next few on their way. */
final class Prefetcher implements AutoCloseable {
  /** A file's first bytes and its schema file. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Fetched(byte[] head, Optional<SchemaFile> schema) {}

  private static final int HEAD_BYTES = 256 << 10;

  private final List<SourceFile> files;
  private final SchemaFiles schemas;
  private final int readers;
  private final ExecutorService pool;
  private final Map<Integer, Future<Fetched>> ahead = new HashMap<>();
  private int requested;

  Prefetcher(List<SourceFile> files, SchemaFiles schemas, int readers) {
    this.files = files;
    this.schemas = schemas;
    this.readers = readers;
    this.pool = Executors.newFixedThreadPool(readers);
  }

  /**
   * The start of the file at an index. Indexes must rise from call to call. Local files are not
   * fetched ahead, because reading them is quicker than a hand-over between threads.
   */
  Fetched get(int index) throws IOException, BadFile, InterruptedException {
    ahead.keySet().removeIf(skipped -> skipped < index);
    int until = Math.min(files.size(), index + 2 * readers);
    for (requested = Math.max(requested, index); requested < until; requested++) {
      SourceFile file = files.get(requested);
      if (!file.listing().folder().onDisk()) {
        ahead.put(requested, pool.submit(() -> fetch(file)));
      }
    }
    Future<Fetched> coming = ahead.remove(index);
    try {
      return coming == null ? fetch(files.get(index)) : coming.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof BadFile bad) {
        throw bad;
      }
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    }
  }

  private Fetched fetch(SourceFile file) throws IOException, BadFile {
    int length = (int) Math.min(file.size(), HEAD_BYTES);
    return new Fetched(file.listing().folder().read(file.name(), 0, length), schemas.of(file));
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
