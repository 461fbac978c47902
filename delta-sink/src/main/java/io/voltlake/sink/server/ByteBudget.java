package io.voltlake.sink.server;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * Shares out the memory for frames, first come first served. One stream may hold at most half, so a
 * table whose commits hang does not stop the others.
 */
final class ByteBudget {
  private final long capacity;
  private final Set<Claim> waiting = new LinkedHashSet<>();
  private final Map<String, Long> heldByStream = new HashMap<>();
  private long held;

  /** A request for memory. It waits in the queue until it is granted, and then holds the bytes. */
  final class Claim {
    private final String stream;
    private long bytes;
    private final CompletableFuture<Claim> granted = new CompletableFuture<>();
    private boolean holding;

    private Claim(String stream, long bytes) {
      this.stream = stream;
      this.bytes = bytes;
    }

    Future<Claim> granted() {
      return granted;
    }

    /** Replaces the estimate that was granted with the true size. */
    void resize(long actual) {
      synchronized (ByteBudget.this) {
        if (holding) {
          account(stream, actual - bytes);
          bytes = actual;
          grant();
        }
      }
    }

    /** Gives up the bytes or the place. Harmless if repeated. */
    void release() {
      synchronized (ByteBudget.this) {
        waiting.remove(this);
        if (holding) {
          holding = false;
          account(stream, -bytes);
        }
        grant();
      }
    }
  }

  ByteBudget(long capacity) {
    this.capacity = capacity;
  }

  /**
   * A claim larger than one stream's share, which is half the budget, is cut down to that share.
   */
  synchronized Claim claim(String stream, long bytes) {
    Claim claim = new Claim(stream.toLowerCase(Locale.ROOT), Math.min(bytes, capacity / 2));
    waiting.add(claim);
    grant();
    return claim;
  }

  private void grant() {
    Set<String> atTheirShare = new HashSet<>();
    for (Iterator<Claim> queue = waiting.iterator(); queue.hasNext(); ) {
      Claim claim = queue.next();
      if (atTheirShare.contains(claim.stream)
          || heldByStream.getOrDefault(claim.stream, 0L) + claim.bytes > capacity / 2) {
        atTheirShare.add(claim.stream);
      } else if (held + claim.bytes > capacity) {
        return; // Small claims must not pass a large one for ever.
      } else {
        queue.remove();
        claim.holding = true;
        account(claim.stream, claim.bytes);
        claim.granted.complete(claim);
      }
    }
  }

  private void account(String stream, long bytes) {
    held += bytes;
    heldByStream.merge(stream, bytes, Long::sum);
    heldByStream.remove(stream, 0L);
  }
}
