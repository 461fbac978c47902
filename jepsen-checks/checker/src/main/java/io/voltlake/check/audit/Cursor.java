package io.voltlake.check.audit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import java.util.Iterator;

/** Guava's peeking iterator, declared to have no null items so that the null checker accepts it. */
final class Cursor<T> {
  private final PeekingIterator<T> items;

  Cursor(Iterator<T> items) {
    this.items = Iterators.peekingIterator(items);
  }

  boolean hasNext() {
    return items.hasNext();
  }

  T peek() {
    return requireNonNull(items.peek());
  }

  T next() {
    return requireNonNull(items.next());
  }
}
