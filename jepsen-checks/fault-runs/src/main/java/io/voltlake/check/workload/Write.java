package io.voltlake.check.workload;

import java.util.Locale;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * One transaction.
 *
 * @param payloads the rows, by id
 * @param doomed whether it is made to roll back
 */
record Write(int account, SortedMap<Long, String> payloads, boolean doomed) {
  private static final int ACCOUNTS = 1_000;
  private static final int DOOMED_ONE_IN = 10;

  /** The transaction with this number, counted from 0. No two share an id. */
  static Write numbered(long number, long seed) {
    SplittableRandom random = new SplittableRandom(seed ^ (number << 20));
    long cents = random.nextLong(1, 100_000);
    String amount = String.format(Locale.ROOT, "%d.%02d", cents / 100, cents % 100);
    SortedMap<Long, String> payloads = new TreeMap<>();
    payloads.put(2 * number + 1, "debit, " + amount);
    payloads.put(2 * number + 2, "credit, " + amount);
    return new Write(random.nextInt(ACCOUNTS), payloads, random.nextInt(DOOMED_ONE_IN) == 0);
  }
}
