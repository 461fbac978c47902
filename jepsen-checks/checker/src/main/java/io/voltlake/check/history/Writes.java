package io.voltlake.check.history;

import java.util.List;

/** Every id that a client tried to write, with its transaction and how that ended. */
public final class Writes {
  /** From least to most likely to have taken effect. */
  private static final List<Operation.Type> OUTCOMES =
      List.of(Operation.Type.FAIL, Operation.Type.INFO, Operation.Type.OK);

  private final IdTable rows = new IdTable();
  private int transactions;

  Writes() {}

  void add(IdTable ids, Operation.Type outcome) {
    long mark = (long) transactions << 2 | OUTCOMES.indexOf(outcome);
    for (int i = 0; i < ids.size(); i++) {
      rows.add(ids.id(i), ids.digest(i), mark);
    }
    transactions = Math.incrementExact(transactions);
  }

  /** In order of id. */
  public IdTable rows() {
    return rows.sorted();
  }

  /** Numbers the row's transaction, from 0. */
  public int transaction(int row) {
    return (int) (rows.mark(row) >>> 2);
  }

  public Operation.Type outcome(int row) {
    return OUTCOMES.get((int) (rows.mark(row) & 3));
  }

  /** The likeliest outcome among rows {@code from} up to {@code to}: the attempts at one id. */
  public Operation.Type bestOutcome(int from, int to) {
    int best = 0;
    for (int row = from; row < to; row++) {
      best = Math.max(best, (int) (rows.mark(row) & 3));
    }
    return OUTCOMES.get(best);
  }
}
