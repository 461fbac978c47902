package io.voltlake.sink.simulation;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.Partitioning;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Role;
import io.voltlake.sink.commit.Table;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableSpec;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.delta.DeltaTableLog;
import io.voltlake.sink.delta.LogSegment;
import io.voltlake.sink.lake.Lease;
import io.voltlake.sink.maintenance.Checkpointing;
import io.voltlake.sink.maintenance.Compaction;
import io.voltlake.sink.maintenance.OpenTable;
import io.voltlake.sink.maintenance.Vacuum;
import io.voltlake.sink.parquet.Compression;
import io.voltlake.sink.parquet.ParquetFiles;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * A daemon or a command: the production lease, committer, log and housekeeping, with no threads.
 */
final class SimulatedProcess implements OpenTable {
  private static final Settings SETTINGS = new Settings(Map.of("compaction.min.files", "3"));
  private static final Duration LEASE = Duration.ofSeconds(10);
  private static final String RETENTION = "interval 300 seconds";
  private static final int CHECKPOINT_INTERVAL = 3;
  private static final TableSpec SPEC =
      new TableSpec(
          TableId.of("orders"),
          "voltdb",
          Partitioning.BY_EXPORT_DATE,
          Set.of(),
          Map.of(
              "delta.deletedFileRetentionDuration",
              RETENTION,
              "delta.logRetentionDuration",
              RETENTION),
          Map.of(),
          false);

  private final ObjectStore store;
  private final InstantSource clock;
  private final Lease lease;
  private final boolean guest;
  private final boolean fenced;
  private Role role;
  private DeltaTableLog log;
  private Committer committer;
  private long checkpointed = -1;

  SimulatedProcess(
      Function<LongSupplier, ObjectStore> connect,
      InstantSource clock,
      String seat,
      boolean guest,
      boolean fenced) {
    this.store = connect.apply(() -> role instanceof Role.Owner owner ? owner.epoch() : 0);
    this.clock = clock;
    this.guest = guest;
    this.fenced = fenced;
    this.lease = new Lease(store, LEASE, seat, () -> clock.millis() * 1_000_000);
    if (guest) {
      assume(new Role.Guest());
    }
  }

  private void assume(Role assumed) {
    role = assumed;
    log = new DeltaTableLog(store, clock);
    committer =
        new Committer(
            SPEC, fenced ? assumed : new Role.Guest(), new Table(log, files()), null, clock);
  }

  boolean writes() {
    return role != null;
  }

  void tendLease() throws IOException {
    if (!guest) {
      lease.step();
      Role held = lease.held().orElse(null);
      if (held == null) {
        role = null;
      } else if (!held.equals(role)) {
        assume(held);
        committer.claim();
      }
    }
  }

  void append(List<Batch> batches) throws IOException {
    try {
      committer.append(batches);
    } catch (Refusal refusal) {
      if (refusal.reason() == Refusal.Reason.NOT_WRITER) {
        lease.outrankedBy(committer.state().epoch());
      }
      throw refusal;
    }
  }

  void checkpointIfDue() throws IOException {
    LogSegment segment = log.segment();
    if (segment.version() == log.lastCommitted()
        && segment.version() > checkpointed
        && segment.length() >= CHECKPOINT_INTERVAL) {
      checkpointed = segment.version();
      Checkpointing.write(this, segment, committer.state().definition());
    }
  }

  void compact() throws IOException {
    if (log.state().isPresent()) {
      Compaction compaction = new Compaction(this, () -> false);
      TableState state = snapshot();
      for (List<DataFile> inputs : compaction.due(state.files().values())) {
        compaction.merge(state.definition(), inputs);
      }
    }
  }

  void vacuum() throws IOException {
    if (log.state().isPresent()) {
      new Vacuum(this, () -> false).run(false);
    }
  }

  @Override
  public Settings settings() {
    return SETTINGS;
  }

  @Override
  public ObjectStore store() {
    return store;
  }

  @Override
  public DataFiles files() {
    return new ParquetFiles(store, Compression.NONE);
  }

  @Override
  public InstantSource clock() {
    return clock;
  }

  @Override
  public <T> T inTurn(Turn<T> turn) throws IOException {
    return turn.take(committer, log);
  }
}
