package io.voltlake.check.pipeline;

import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.table.TableLocation;
import io.voltlake.check.workload.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;
import org.voltdb.VoltTable;

/** Waits for rows in flight, once the load has stopped. */
public final class Drain {
  /** A wait ends when the backlog has not shrunk for this long. */
  private static final Duration STALL_LIMIT = Duration.ofSeconds(90);

  private static final Duration POLL = Duration.ofMillis(500);

  private Drain() {}

  /** Whether VoltDB came to have nothing left to export. */
  public static boolean voltDb(VoltCluster volt) {
    volt.call("@Quiesce");
    // The statistics lag behind the flush, so an immediate reading could be empty too early.
    Waiting.pause(POLL.multipliedBy(2));
    return untilEmpty(() -> backlog(volt));
  }

  /** Waits until the table has these ids, which a broker has taken, or stops gaining them. */
  public static boolean table(TableLocation table, Collection<Long> ids) {
    Set<Long> missing = new HashSet<>(ids);
    return untilEmpty(
        () -> {
          Waiting.pause(POLL);
          table.find().ifPresent(found -> found.longs(Workload.KEY).forEach(missing::remove));
          return missing.size();
        });
  }

  private static long backlog(VoltCluster volt) {
    VoltTable statistics = volt.call("@Statistics", "EXPORT", 0)[0];
    long pending = 0;
    while (statistics.advanceRow()) {
      pending += statistics.getLong("TUPLE_PENDING");
    }
    return pending;
  }

  private static boolean untilEmpty(LongSupplier backlog) {
    long least = Long.MAX_VALUE;
    Instant shrank = Instant.now();
    for (long now = backlog.getAsLong(); now > 0; now = backlog.getAsLong()) {
      if (now < least) {
        least = now;
        shrank = Instant.now();
      } else if (Instant.now().isAfter(shrank.plus(STALL_LIMIT))) {
        return false;
      }
      Waiting.pause(POLL);
    }
    return true;
  }
}
