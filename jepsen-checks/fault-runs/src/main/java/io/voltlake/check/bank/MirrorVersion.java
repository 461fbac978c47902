package io.voltlake.check.bank;

import io.voltlake.check.table.DeltaTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One version of the accounts' mirror.
 *
 * @param whole whether it claims to be a state that the database was in
 * @param rows more than there are balances if an account has two rows
 */
record MirrorVersion(long number, boolean whole, Map<Long, Long> balances, long rows) {
  static MirrorVersion of(DeltaTable table) {
    Map<Long, Long> balances = new HashMap<>();
    long[] rows = {0};
    table.scan(
        List.of("id", "balance"),
        row -> {
          balances.put(row.getLong(0), row.getLong(1));
          rows[0]++;
        });
    return new MirrorVersion(table.version(), claimsToBeWhole(table), balances, rows[0]);
  }

  /** Reads each version when it is asked for, oldest first. */
  static Stream<MirrorVersion> upTo(DeltaTable newest) {
    return Stream.iterate(0L, version -> version <= newest.version(), version -> version + 1)
        .map(version -> of(newest.location().asOf(version)));
  }

  static boolean claimsToBeWhole(DeltaTable table) {
    return table.txn("voltlake.mirror.through").orElse(0L) != 0;
  }
}
