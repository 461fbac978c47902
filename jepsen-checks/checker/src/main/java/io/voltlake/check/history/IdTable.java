package io.voltlake.check.history;

/**
 * Ids, each with its payload's digest and a mark: a number whose meaning the caller chooses. An id
 * with neither takes eight bytes.
 */
public final class IdTable {
  private final LongColumn ids = new LongColumn();
  private final LongColumn digests = new LongColumn();
  private final LongColumn marks = new LongColumn();
  private int size;
  private boolean sorted = true;

  /** The digest is {@link Digest#NONE} if the payload is not known. */
  public void add(long id, long digest, long mark) {
    sorted = sorted && (size == 0 || ids.get(size - 1) <= id);
    ids.set(size, id);
    digests.set(size, digest);
    marks.set(size, mark);
    size = Math.incrementExact(size);
  }

  public int size() {
    return size;
  }

  public long id(int index) {
    return ids.get(index);
  }

  public long digest(int index) {
    return digests.get(index);
  }

  public long mark(int index) {
    return marks.get(index);
  }

  /** Sorts by id, in place. */
  IdTable sorted() {
    if (!sorted) {
      it.unimi.dsi.fastutil.Arrays.quickSort(
          0, size, (left, right) -> Long.compare(ids.get(left), ids.get(right)), this::swap);
      sorted = true;
    }
    return this;
  }

  private void swap(int left, int right) {
    ids.swap(left, right);
    digests.swap(left, right);
    marks.swap(left, right);
  }
}
