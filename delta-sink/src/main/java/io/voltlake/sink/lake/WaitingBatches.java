package io.voltlake.sink.lake;

import io.voltlake.sink.commit.Staged;
import io.voltlake.sink.lake.TurnQueue.Waiting;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The batches that wait for one table, in the order of their arrival. It decides which are staged
 * together, and which make up the next commit. For one thread at a time.
 *
 * <p>Staging writes files before the turn, but each lot is a file of its own. So only lots that are
 * worth a file are staged early, and a table of small batches still gets one file a commit.
 */
final class WaitingBatches {
  /** Neighbouring batches that share their data files. */
  static final class Lot {
    private final List<Waiting> batches;
    private Staged staged;
    private boolean ready;

    Lot(List<Waiting> batches) {
      this.batches = batches;
      this.staged = Staged.withoutFiles(batches.stream().map(Waiting::batch).toList());
    }

    List<Waiting> batches() {
      return batches;
    }

    Staged staged() {
      return staged;
    }
  }

  /** The longest that a commit waits for more batches. */
  static final Duration MAX_LINGER = Duration.ofMillis(100);

  private static final int MAX_STAGING = 4;
  private static final long MAX_LOT_BYTES = 8 << 20;
  private static final long MAX_GROUP_BYTES = 16 << 20;
  private static final long MIN_LINGER_NANOS = Duration.ofMillis(3).toNanos();

  /** A commit that took less than this for each byte was mostly encoding, not round trips. */
  private static final long WORK_BOUND_NANOS_PER_BYTE = 30;

  /** Where commits take this long, each file costs compaction as much, so lots are larger. */
  private static final long SLOW_STORE_NANOS = Duration.ofMillis(50).toNanos();

  private static final int SLOW_STORE_FACTOR = 4;

  private final long stageBytes;
  private final Deque<Lot> lots = new ArrayDeque<>();
  private final Deque<Waiting> loose = new ArrayDeque<>();
  private long looseBytes;
  private int size;
  private int staging;
  private int senders = 1;
  private long lingerNanos = MIN_LINGER_NANOS;
  private boolean slowStore;

  /** How many of the first lots the next commit waits for; 0 until that is decided. */
  private int awaited;

  WaitingBatches(long stageBytes) {
    this.stageBytes = stageBytes;
  }

  void add(Waiting waiting) {
    loose.add(waiting);
    looseBytes += waiting.batch().sizeInBytes();
    size++;
  }

  int size() {
    return size;
  }

  /**
   * How long to wait for the senders that were active a moment ago. Otherwise two halves of the
   * partitions would take turns for ever, and each would wait for two commits.
   */
  long lingerNanos() {
    return size < senders && awaited == 0 ? lingerNanos : 0;
  }

  /** A lot to stage now, if enough rows wait. */
  Optional<Lot> startLot() {
    return looseBytes >= (slowStore ? SLOW_STORE_FACTOR : 1) * stageBytes
        ? startAnyLot()
        : Optional.empty();
  }

  /**
   * The small rest, if it should be staged too: a commit that waits for uploads anyway can take it
   * along for nothing, where writing it in the turn would add a round trip.
   */
  Optional<Lot> startLastLot() {
    return awaited == 0 && sharesRoundTrips() ? startAnyLot() : Optional.empty();
  }

  private boolean sharesRoundTrips() {
    return lingerNanos > 0 && !lots.isEmpty();
  }

  private Optional<Lot> startAnyLot() {
    if (loose.isEmpty() || staging == MAX_STAGING) {
      return Optional.empty();
    }
    staging++;
    lots.add(takeLoose(MAX_LOT_BYTES));
    return Optional.of(lots.getLast());
  }

  void finishLot(Lot lot, Staged staged) {
    staging--;
    lot.staged = staged;
    lot.ready = true;
  }

  /** The lots of the next commit; none while it must wait for staging. */
  List<Lot> takeGroup() {
    boolean sharing = sharesRoundTrips();
    if (awaited == 0) {
      awaited = Math.min(lotsThatFit(), sharing ? Integer.MAX_VALUE : 1);
    }
    if (!lots.stream().limit(awaited).allMatch(lot -> lot.ready)) {
      return List.of();
    }
    awaited = 0;
    List<Lot> group = new ArrayList<>();
    for (int room = lotsThatFit(); room > 0 && lots.element().ready; room--) {
      group.add(lots.remove());
    }
    long room = MAX_GROUP_BYTES - bytes(group);
    if (lots.isEmpty()
        && !loose.isEmpty()
        && !sharing
        && (group.isEmpty() || loose.element().batch().sizeInBytes() <= room)) {
      group.add(takeLoose(room));
    }
    size -= batchesOf(group).size();
    return group;
  }

  private int lotsThatFit() {
    int count = 0;
    long total = 0;
    for (Lot lot : lots) {
      total += bytes(List.of(lot));
      if (count > 0 && total > MAX_GROUP_BYTES) {
        break;
      }
      count++;
    }
    return count;
  }

  /** At least one batch, however large. */
  private Lot takeLoose(long mostBytes) {
    List<Waiting> taken = new ArrayList<>();
    long total = 0;
    do {
      total += loose.element().batch().sizeInBytes();
      taken.add(loose.remove());
    } while (!loose.isEmpty() && total + loose.element().batch().sizeInBytes() <= mostBytes);
    looseBytes -= total;
    return new Lot(taken);
  }

  /** Learns from a commit how many senders there are, and whether to wait for them. */
  void committed(List<Lot> group, long startNanos, long endNanos) {
    int served = batchesOf(group).size();
    long arrived = all().filter(waiting -> waiting.sinceNanos() - startNanos > 0).count();
    senders = served + (int) Math.min(arrived, served);
    lingerNanos = lingerAfter(bytes(group), endNanos - startNanos);
    slowStore = endNanos - startNanos > SLOW_STORE_NANOS;
  }

  /**
   * Sharing saves a commit's round trips. When its time goes into encoding instead, senders do
   * better to take turns, so that VoltDB prepares one block while we write another.
   */
  static long lingerAfter(long bytes, long tookNanos) {
    return tookNanos < bytes * WORK_BOUND_NANOS_PER_BYTE
        ? 0
        : Math.max(MIN_LINGER_NANOS, Math.min(MAX_LINGER.toNanos(), tookNanos / 4));
  }

  List<Waiting> takeAll() {
    List<Waiting> taken = all().toList();
    lots.clear();
    loose.clear();
    looseBytes = 0;
    size = 0;
    awaited = 0;
    return taken;
  }

  private Stream<Waiting> all() {
    return Stream.concat(lots.stream().flatMap(lot -> lot.batches.stream()), loose.stream());
  }

  static List<Waiting> batchesOf(List<Lot> group) {
    return group.stream().flatMap(lot -> lot.batches.stream()).toList();
  }

  private static long bytes(List<Lot> group) {
    return batchesOf(group).stream().mapToLong(waiting -> waiting.batch().sizeInBytes()).sum();
  }
}
