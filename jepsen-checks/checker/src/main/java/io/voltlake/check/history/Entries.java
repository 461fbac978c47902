package io.voltlake.check.history;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The ids that an operation wrote or read, each with its payload if it has one. */
public final class Entries {
  private final List<Object> elements = new ArrayList<>();

  public static Entries of(long... ids) {
    Entries entries = new Entries();
    LongStream.of(ids).forEach(entries::add);
    return entries;
  }

  public Entries add(long id) {
    elements.add(id);
    return this;
  }

  public Entries add(long id, String payload) {
    elements.add(List.of(id, payload));
    return this;
  }

  List<Object> elements() {
    return elements;
  }
}
