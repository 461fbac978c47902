package io.voltlake.check.bank;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What VoltDB itself said during a bank run.
 *
 * @param balances of each account at the end
 * @param entries the ids of the entries that it held at the end
 * @param confirmedAt when a client was told that an entry had committed, in epoch milliseconds
 * @param databaseStarted when it last started, in microseconds
 * @param withoutBarrier positions that were read with no barrier. They are a control, which shows
 *     that the check of a cut can fail
 * @param audit of the mirror against VoltDB, under load and before any fault
 */
public record Books(
    Map<Long, Long> balances,
    Set<Long> entries,
    Map<Long, Long> confirmedAt,
    long databaseStarted,
    List<List<Position>> withoutBarrier,
    LiveAudit audit) {

  /** The rows that an audit proved equal, and its report if it proved a difference. */
  public record LiveAudit(long equalRows, List<String> defects) {
    static final LiveAudit NONE = new LiveAudit(0, List.of());
  }
}
