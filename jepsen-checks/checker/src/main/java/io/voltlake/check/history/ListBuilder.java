package io.voltlake.check.history;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import us.bpsm.edn.parser.CollectionBuilder;

/** Builds a parsed vector. A long one can only be a read, so it is packed as it is parsed. */
final class ListBuilder implements CollectionBuilder {
  private static final int LONGEST_PLAIN_LIST = 4096;

  private final List<Object> plain = new ArrayList<>();
  private @Nullable IdTable packed;
  private @Nullable IllegalArgumentException problem;

  /**
   * A long vector, packed as ids. Its problem is reported only if it is later used as a list of
   * ids.
   */
  record Packed(IdTable ids, @Nullable IllegalArgumentException problem) {}

  @Override
  public void add(@Nullable Object element) {
    if (packed != null) {
      pack(element, packed);
      return;
    }
    plain.add(element);
    if (plain.size() > LONGEST_PLAIN_LIST) {
      IdTable ids = new IdTable();
      plain.forEach(earlier -> pack(earlier, ids));
      packed = ids;
    }
  }

  private void pack(@Nullable Object element, IdTable ids) {
    try {
      if (problem == null) {
        Values.addEntry(element, ids);
      }
    } catch (IllegalArgumentException e) {
      problem = e;
    }
  }

  @Override
  public Object build() {
    return packed == null ? plain : new Packed(packed, problem);
  }
}
