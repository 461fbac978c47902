package io.voltlake.check.audit;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An iterator whose next item can be looked at before it is taken. */
final class Cursor<T> {
  private final Source<T> source;
  private @Nullable T next;

  interface Source<T> {
    /** Null at the end. */
    @Nullable T next();
  }

  Cursor(Source<T> source) {
    this.source = source;
    this.next = source.next();
  }

  static <T> Cursor<T> over(List<T> items) {
    Iterator<T> iterator = items.iterator();
    return new Cursor<>(() -> iterator.hasNext() ? iterator.next() : null);
  }

  boolean hasNext() {
    return next != null;
  }

  T peek() {
    return requireNonNull(next);
  }

  T next() {
    T item = peek();
    next = source.next();
    return item;
  }
}
