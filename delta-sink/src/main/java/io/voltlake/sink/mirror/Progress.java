package io.voltlake.sink.mirror;

import static io.voltlake.sink.commit.MirrorSlots.GONE;
import static io.voltlake.sink.commit.MirrorSlots.LIFE;
import static io.voltlake.sink.commit.MirrorSlots.PARTITION;
import static io.voltlake.sink.commit.MirrorSlots.PREFIX;
import static io.voltlake.sink.commit.MirrorSlots.REWINDS;
import static io.voltlake.sink.commit.MirrorSlots.SYNC_PUBLISHED;

import io.voltlake.sink.commit.MirrorSlots;
import io.voltlake.sink.commit.TableState;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** What a mirror's {@code txn} slots say of it. docs/format.md lists them. */
record Progress(Map<String, Long> slots) {
  private static final String THROUGH = PREFIX + "through";
  private static final String DOUBT = PREFIX + "doubt";
  static final String ERASURES = PREFIX + "erasures";
  private static final String MISSING = PREFIX + "missing";
  static final String PARTITIONS = PREFIX + "partitions";
  static final String FILES = PREFIX + "files";
  static final String SYNC_BEGUN = MirrorSlots.SYNC_BEGUN;
  static final String SYNC_STAGED = PREFIX + "sync.staged";
  private static final String ADDED = PREFIX + "sync.added";
  private static final String CHANGED = PREFIX + "sync.changed";
  private static final String REMOVED = PREFIX + "sync.removed";

  static Progress of(Map<String, Long> all) {
    Map<String, Long> ours = new TreeMap<>(all);
    ours.keySet().removeIf(name -> !name.startsWith(PREFIX));
    return new Progress(ours);
  }

  static Progress of(TableState mirror) {
    return of(mirror.slots());
  }

  long get(String slot) {
    return slots.getOrDefault(slot, 0L);
  }

  Position position() {
    return new Position(MirrorSlots.position(slots), get(LIFE), get(THROUGH));
  }

  Doubt doubt() {
    return Doubt.of(get(DOUBT));
  }

  /** Whether numbers that the mirror has applied have since been used again. */
  boolean isRewoundIn(StreamView stream) {
    return get(REWINDS) != stream.rewindsUpTo(position());
  }

  /** Whether rows that the mirror went past have since arrived, or been lost. */
  boolean hasOtherGapsIn(StreamView stream) {
    return get(MISSING) != stream.missing(Position.START, position());
  }

  /** Whether the stream's table still has every change that has gone into the mirror. */
  boolean canBeRebuiltFrom(StreamView stream) {
    return publishedSync() == 0
        && (position().last().isEmpty() || !stream.hasExpiredAfter(Position.START));
  }

  long publishedSync() {
    return get(SYNC_PUBLISHED);
  }

  /** The sync that was begun and is not yet published, or 0. */
  long openSync() {
    return MirrorSlots.openSync(slots);
  }

  boolean hasStagedSync() {
    return openSync() != 0 && get(SYNC_STAGED) == openSync();
  }

  Repairs repairs() {
    return new Repairs(get(ADDED), get(CHANGED), get(REMOVED));
  }

  /** The slots of a version that has applied the stream up to a position. */
  Map<String, Long> movedTo(Position next, StreamView stream, Doubt doubt) {
    Map<String, Long> moved = new HashMap<>();
    position().last().keySet().forEach(partition -> moved.put(PARTITION + partition, GONE));
    next.last().forEach((partition, sequence) -> moved.put(PARTITION + partition, sequence));
    moved.put(LIFE, next.life());
    moved.put(THROUGH, doubt == Doubt.NONE ? next.through() : 0);
    moved.put(DOUBT, doubt.code());
    moved.put(REWINDS, stream.rewindsUpTo(next));
    moved.put(MISSING, stream.missing(Position.START, next));
    return moved;
  }

  /** The slots that make a round in hand lose its commit, and an open sync begin anew. */
  Map<String, Long> voided() {
    return openSync() == 0
        ? Map.of(ERASURES, get(ERASURES) + 1)
        : Map.of(ERASURES, get(ERASURES) + 1, SYNC_BEGUN, openSync() + 1);
  }

  static Map<String, Long> doubting(Doubt doubt) {
    return Map.of(DOUBT, doubt.code(), THROUGH, 0L);
  }

  static Map<String, Long> published(long sync, int partitions, Repairs repairs) {
    return Map.of(
        SYNC_PUBLISHED,
        sync,
        PARTITIONS,
        (long) partitions,
        ADDED,
        repairs.added(),
        CHANGED,
        repairs.changed(),
        REMOVED,
        repairs.removed());
  }
}
