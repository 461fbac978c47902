package io.voltlake.sink.simulation;

import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.commit.Rows.Id;
import io.voltlake.sink.commit.Table;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.delta.DeltaTableLog;
import io.voltlake.sink.simulation.SimulatedStore.Fate;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * One seeded run of two daemons and a command against one table. A process is paused in the middle
 * of any request by running the rest of the world inside that request, so one thread suffices.
 */
final class Simulation {
  /** A fault planted to prove that the oracle can fail. */
  enum Bug {
    NONE,
    ACKNOWLEDGES_BEFORE_COMMIT,
    NO_FENCING,
    NO_PUT_IF_ABSENT,
    WATERMARK_ONLY
  }

  private static final int PROCESSES = 3;
  private static final int FAULTY_STEPS = 50;
  private static final int HEALING_STEPS = 60;
  private static final long MINUTE = 60_000;

  private final Random random;
  private final Bug bug;
  private final Thread thread = Thread.currentThread();
  private final Oracle oracle = new Oracle();
  private final Bucket bucket;
  private final SimulatedVolt volt;
  private final SimulatedProcess[] processes = new SimulatedProcess[PROCESSES];
  private final BitSet asleep = new BitSet();
  private final List<Runnable> lateRequests = new ArrayList<>();
  private final Map<Long, Long> watermarks = new HashMap<>();
  private double faultRate;
  private int steps;
  // Close to midnight, so that runs cross into a second partition.
  private long now = Rows.START / 1000 - 5 * MINUTE;

  Simulation(long seed, Bug bug) {
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.bug = bug;
    this.bucket = new Bucket(() -> now, oracle, bug != Bug.NO_PUT_IF_ABSENT);
    this.volt = new SimulatedVolt(random, random.nextBoolean());
    this.faultRate = 0.01 + 0.07 * random.nextDouble();
    IntStream.range(0, PROCESSES).forEach(this::restart);
  }

  /** The first guarantee that was broken, if any. */
  Optional<String> run() throws IOException {
    while (steps < FAULTY_STEPS && oracle.firstViolation().isEmpty()) {
      step();
    }
    faultRate = 0;
    lateRequests.forEach(Runnable::run);
    volt.transact(now);
    for (int step = 0;
        step < HEALING_STEPS && !volt.isDrained() && oracle.firstViolation().isEmpty();
        step++) {
      now += 1000;
      act(step % 2, SimulatedProcess::tendLease);
      act(step % 2, this::deliver);
    }
    oracle.require(volt.isDrained(), "stuck: the export did not drain after the faults stopped");
    if (oracle.firstViolation().isEmpty()) {
      checkWhatANewDaemonSees();
    }
    return oracle.firstViolation();
  }

  private void checkWhatANewDaemonSees() throws IOException {
    oracle.require(oracle.stored().equals(volt.exported()), "lost: the table lacks exported rows");
    DeltaTableLog log = new DeltaTableLog(bucket.reliable(), InstantSource.system());
    TableState state = log.state().orElseThrow();
    oracle.require(
        state.version() == oracle.version() && state.files().keySet().equals(oracle.liveFiles()),
        "the log reads differently from how it was written");
    Ledger ledger = new Table(log, null).ledger(state);
    oracle.require(
        ledger.rewinds(state.slots()).isEmpty() == (volt.rewinds() == 0),
        "a rewind was swallowed or invented");
    long missing = ledger.gaps(state.completeUpTo()).stream().mapToLong(Gap::rows).sum();
    oracle.require(
        missing == volt.skipped(),
        "gaps of " + missing + " rows, not " + volt.skipped() + ": " + ledger);
  }

  private void step() {
    steps++;
    now += random.nextInt(15) == 0 ? 6 * MINUTE : random.nextInt(4000);
    int process = random.nextInt(PROCESSES);
    int choice = random.nextInt(100);
    if (choice < 55) {
      volt.transact(now);
      act(process, SimulatedProcess::tendLease);
      act(process, this::deliver);
    } else if (choice < 65) {
      act(process, this::deliver); // With no look at the lease, as a deposed writer would.
    } else if (choice < 75) {
      actIfWriter(process, SimulatedProcess::compact);
    } else if (choice < 88) {
      actIfWriter(process, SimulatedProcess::vacuum);
    } else if (choice < 91) {
      volt.rewind(now);
    } else if (choice < 93) {
      volt.skip(now);
    } else if (!lateRequests.isEmpty()) {
      lateRequests.remove(random.nextInt(lateRequests.size())).run();
    }
  }

  private void deliver(SimulatedProcess process) throws IOException {
    List<List<Id>> blocks = volt.nextDelivery();
    if (blocks.isEmpty() || !process.writes()) {
      return;
    }
    blocks.forEach(oracle::delivered);
    if (bug == Bug.ACKNOWLEDGES_BEFORE_COMMIT) {
      blocks.forEach(volt::acknowledged);
    }
    process.append(blocks.stream().map(block -> volt.batch(afterWatermark(block))).toList());
    for (List<Id> block : blocks) {
      oracle.acknowledged(block);
      block.forEach(row -> watermarks.merge(row.partition(), row.sequence(), Math::max));
      if (random.nextDouble() >= faultRate) { // Otherwise the network loses the acknowledgement.
        volt.acknowledged(block);
      }
    }
    process.checkpointIfDue();
  }

  private List<Id> afterWatermark(List<Id> block) {
    return bug != Bug.WATERMARK_ONLY
        ? block
        : block.stream()
            .filter(row -> row.sequence() > watermarks.getOrDefault(row.partition(), 0L))
            .toList();
  }

  private interface Action {
    void run(SimulatedProcess process) throws IOException;
  }

  private void actIfWriter(int index, Action action) {
    if (processes[index].writes()) {
      act(index, action);
    }
  }

  private void act(int index, Action action) {
    if (asleep.get(index)) {
      return;
    }
    asleep.set(index);
    try {
      action.run(processes[index]);
    } catch (SimulatedStore.Crash crash) {
      restart(index);
    } catch (IOException failure) {
      boolean permanent =
          failure instanceof Refusal refusal && refusal.reason() == Refusal.Reason.INCOMPATIBLE;
      oracle.require(!permanent, "stuck: " + failure.getMessage());
    } finally {
      asleep.clear(index);
    }
  }

  /** Each process has a clock of its own, which may be wrong by more than the retention. */
  private void restart(int index) {
    long skew = random.nextInt(6) == 0 ? random.nextLong(-10 * MINUTE, 10 * MINUTE) : 0;
    processes[index] =
        new SimulatedProcess(
            epoch -> new SimulatedStore(bucket, this::nextFate, lateRequests::add, epoch),
            () -> Instant.ofEpochMilli(now + skew),
            "seat " + index,
            index == PROCESSES - 1,
            bug != Bug.NO_FENCING);
  }

  private Fate nextFate() {
    // delta-standalone reads on threads of its own now and then; those reads are left in peace.
    if (Thread.currentThread() != thread || random.nextDouble() >= faultRate) {
      return Fate.NORMAL;
    } else if (random.nextInt(3) > 0) {
      return Fate.values()[1 + random.nextInt(Fate.values().length - 1)];
    }
    now += random.nextBoolean() ? 6 * MINUTE : 0;
    for (int others = random.nextInt(25); others > 0 && steps < FAULTY_STEPS; others--) {
      step();
    }
    return Fate.NORMAL;
  }

  Oracle oracle() {
    return oracle;
  }

  Bucket bucket() {
    return bucket;
  }
}
