package io.voltlake.check.audit;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.voltdb.VoltTable;

/** How far VoltDB says that each partition of a stream has come, as sequence numbers. */
record ExportPositions(Map<Long, Long> produced, Map<Long, Long> acknowledged) {
  /** The rows of a replicated table name this partition; the statistics name 0. */
  static final long REPLICATED = 16_383;

  /** Both maps are empty if the database does not export the stream. */
  static ExportPositions of(VoltConnection volt, String stream) {
    VoltTable statistics;
    try {
      statistics = volt.call("@Statistics", "EXPORT", 0);
    } catch (VoltConnection.RefusedException e) {
      throw new CannotAuditException("VoltDB refused its export statistics: " + e.getMessage(), e);
    }
    Map<Long, Long> produced = new TreeMap<>();
    Map<Long, Long> acknowledged = new TreeMap<>();
    while (statistics.advanceRow()) {
      if (statistics.getString("SOURCE").equalsIgnoreCase(stream)) {
        long partition = statistics.getLong("PARTITION_ID");
        long count = statistics.getLong("TUPLE_COUNT");
        produced.merge(partition, count, Math::max);
        // A replica that has just rejoined has nothing pending, though older rows may be.
        acknowledged.merge(partition, count - statistics.getLong("TUPLE_PENDING"), Math::min);
      }
    }
    return new ExportPositions(produced, acknowledged);
  }

  /** Whether VoltDB had produced a row with this number. */
  boolean covers(Identity row) {
    long partition = row.partition() == REPLICATED ? 0 : row.partition();
    // A partition that VoltDB no longer has, or never exported, has nothing more to come.
    return row.sequence() <= produced.getOrDefault(partition, Long.MAX_VALUE);
  }

  /** Whether something that tells how far a partition has come has reached every position. */
  boolean reachedBy(BiPredicate<Long, Long> reaches) {
    return produced.entrySet().stream()
        .allMatch(
            end ->
                reaches.test(end.getKey(), end.getValue())
                    || (end.getKey() == 0 && reaches.test(REPLICATED, end.getValue())));
  }

  boolean hasAcknowledged(long partition, long sequence) {
    return acknowledged.getOrDefault(partition, 0L) >= sequence;
  }
}
