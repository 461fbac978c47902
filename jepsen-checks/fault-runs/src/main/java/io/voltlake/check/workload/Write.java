package io.voltlake.check.workload;

import java.util.Locale;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * One transaction.
 *
 * @param payee whom the bank credits: half the time {@code account} itself
 * @param payloads the rows, by id
 * @param doomed whether it is made to roll back
 */
record Write(int account, int payee, long cents, SortedMap<Long, String> payloads, boolean doomed) {
  static final int ACCOUNTS = 1_000;
  private static final int DOOMED_ONE_IN = 10;

  /** The transaction with this number, counted from 0. No two share an id. */
  static Write numbered(long number, long seed) {
    SplittableRandom random = new SplittableRandom(seed ^ (number << 20));
    long cents = random.nextLong(1, 100_000);
    String amount = String.format(Locale.ROOT, "%d.%02d", cents / 100, cents % 100);
    SortedMap<Long, String> payloads = new TreeMap<>();
    payloads.put(2 * number + 1, "debit, " + amount);
    payloads.put(2 * number + 2, "credit, " + amount);
    int account = random.nextInt(ACCOUNTS);
    boolean doomed = random.nextInt(DOOMED_ONE_IN) == 0;
    int payee = random.nextBoolean() ? account : random.nextInt(ACCOUNTS);
    return new Write(account, payee, cents, payloads, doomed);
  }
}
