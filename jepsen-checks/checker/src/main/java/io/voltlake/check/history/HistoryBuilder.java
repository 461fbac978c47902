package io.voltlake.check.history;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Pairs each call with its outcome, in the order of a history. */
final class HistoryBuilder {
  private final Writes writes = new Writes();
  private final Map<String, Call> openWrites = new HashMap<>();
  private final Reads database = new Reads();
  private final Reads export = new Reads();
  private long operations;
  private long lastWrite;

  private record Call(long position, @Nullable IdTable ids) {}

  void other() {
    operations++;
  }

  void write(String process, Operation.Type type, @Nullable IdTable ids) {
    operations++;
    if (type == Operation.Type.INVOKE) {
      abandon(openWrites.put(process, new Call(operations, ids)));
      return;
    }
    Call call = openWrites.remove(process);
    IdTable asked = call == null ? null : call.ids();
    if (ids != null && asked != null && !sameIds(asked, ids)) {
      abandon(call);
      asked = null;
    }
    IdTable written = asked == null || (ids != null && hasPayloads(ids)) ? ids : asked;
    if (written == null) {
      if (type == Operation.Type.OK) {
        throw new IllegalArgumentException("a confirmed write has no :value, here or in its call");
      }
      return;
    }
    writes.add(written, type);
    if (type != Operation.Type.FAIL) {
      // When a client gave up waiting says nothing about when its write took effect.
      long position = type == Operation.Type.INFO && call != null ? call.position() : operations;
      lastWrite = Math.max(lastWrite, position);
    }
  }

  void databaseRead(String process, Operation.Type type, @Nullable IdTable ids) {
    database.add(process, type, ids, ++operations);
  }

  void exportRead(String process, Operation.Type type, @Nullable IdTable ids) {
    export.add(process, type, ids, ++operations);
  }

  History build() {
    openWrites.values().forEach(this::abandon);
    return new History(operations, writes, database.after(lastWrite), export.after(lastWrite));
  }

  /** A call with no outcome may or may not have taken effect. */
  private void abandon(@Nullable Call call) {
    if (call != null && call.ids() != null) {
      writes.add(call.ids(), Operation.Type.INFO);
      lastWrite = Math.max(lastWrite, call.position());
    }
  }

  private static boolean sameIds(IdTable left, IdTable right) {
    boolean same = left.sorted().size() == right.sorted().size();
    for (int i = 0; same && i < left.size(); i++) {
      same = left.id(i) == right.id(i);
    }
    return same;
  }

  private static boolean hasPayloads(IdTable ids) {
    return ids.size() > 0 && ids.digest(0) != Digest.NONE;
  }

  /** Keeps the successful read that began last. */
  private static final class Reads {
    private final Map<String, Long> open = new HashMap<>();
    private @Nullable IdTable last;
    private long lastBegan;

    void add(String process, Operation.Type type, @Nullable IdTable ids, long position) {
      if (type == Operation.Type.INVOKE) {
        open.put(process, position);
        return;
      }
      long began = Objects.requireNonNullElse(open.remove(process), position);
      if (type == Operation.Type.OK && ids != null && began > lastBegan) {
        last = ids;
        lastBegan = began;
      }
    }

    Optional<IdTable> after(long position) {
      return Optional.ofNullable(lastBegan > position ? last : null);
    }
  }
}
