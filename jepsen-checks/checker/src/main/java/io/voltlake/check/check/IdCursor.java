package io.voltlake.check.check;

import io.voltlake.check.history.IdTable;

/** Walks a table that is in order of id, taking the rows of one id at a time. */
final class IdCursor {
  private final IdTable table;
  private int from;
  private int to;
  private long distinct;

  IdCursor(IdTable table) {
    this.table = table;
  }

  boolean hasNext() {
    return to < table.size();
  }

  /** The next id, or the greatest possible one at the end. */
  long peek() {
    return hasNext() ? table.id(to) : Long.MAX_VALUE;
  }

  /** Takes this id's rows, of which there may be none. */
  void take(long id) {
    from = to;
    while (hasNext() && table.id(to) == id) {
      to++;
    }
    distinct += present() ? 1 : 0;
  }

  boolean present() {
    return to > from;
  }

  int from() {
    return from;
  }

  int to() {
    return to;
  }

  long digest(int row) {
    return table.digest(row);
  }

  long firstMark() {
    return table.mark(from);
  }

  /** How many ids have been found so far. */
  long distinct() {
    return distinct;
  }
}
