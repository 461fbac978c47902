package io.voltlake.sink.delta;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * The entries of one log that this process has written or followed since the last checkpoint, so
 * that checkpoints and vacuum need not ask the store for each again. Safe for many threads.
 */
final class RecentEntries implements LongFunction<Optional<byte[]>> {
  private record Key(RecentEntries log, long version) {}

  /** All tables share a sixteenth of the heap. An entry that does not fit is read again. */
  private static final Cache<Key, byte[]> ENTRIES =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(Runtime.getRuntime().maxMemory() / 16)
          .<Key, byte[]>weigher((key, entry) -> entry.length)
          .build();

  void add(long version, byte[] entry) {
    ENTRIES.put(new Key(this, version), entry);
  }

  void forget(long first, long last) {
    for (long version = first; version <= last; version++) {
      ENTRIES.invalidate(new Key(this, version));
    }
  }

  @Override
  public Optional<byte[]> apply(long version) {
    return Optional.ofNullable(ENTRIES.getIfPresent(new Key(this, version)));
  }
}
