package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes every commit to one table, each by the same loop: check our right to write, plan on the
 * version last read, write the next one, and on a lost race read what won and start again. A commit
 * that got no answer need not be remembered. If it was written, the next attempt loses the race to
 * it and reads it like anyone else's. If it arrives late, it finds its version taken. For one
 * thread at a time.
 */
public final class Committer {
  private static final int MAX_ATTEMPTS = 200;

  /** Plans a commit on one version of the table. It is asked again if that version is overtaken. */
  public interface Planner {
    Optional<Change> plan(TableState state) throws IOException;
  }

  private final TableSpec spec;
  private final Table table;
  private final @Nullable Table retracted;
  private final TableLog log;
  private final SchemaFit fit;
  private final InstantSource clock;
  private Role role;
  private boolean propertiesApplied;

  /** {@code retracted} is the stream's side table, which need not exist. */
  public Committer(
      TableSpec spec, Role role, Table table, @Nullable Table retracted, InstantSource clock) {
    this.spec = spec;
    this.role = role;
    this.table = table.withRetracted(retracted);
    this.retracted = retracted;
    this.log = table.log();
    this.fit = new SchemaFit(spec, log.location());
    this.clock = clock;
  }

  public Table table() {
    return table;
  }

  /** Takes the table over, if it exists, so that no earlier owner can commit to it any more. */
  public void claim() throws IOException {
    if (log.state().isPresent()) {
      commit(
          state ->
              Optional.of(Change.withoutFiles(Change.Purpose.CLAIM, state.definition(), Map.of())));
    }
  }

  /** Whether a table is the one that we are meant to write. */
  public boolean isOurs(TableState state) {
    return TableSpec.whyUnreadable(state).isEmpty()
        && spec.whyNotOurs(state.definition()).isEmpty();
  }

  private void check(List<Batch> batches) throws IOException {
    if (!batches.stream()
        .flatMap(batch -> batch.blocks().stream())
        .allMatch(RepeatFilter::hasPlausibleIdentities)) {
      throw Refusal.incompatible(
          log.location()
              + ": a row has a negative sequence number, or a partition id outside 0 to 16383. Check that VoltDB's export wrote this input.");
    }
    try {
      definitionFor(batches);
    } catch (Refusal refusal) {
      log.catchUp(); // The table may have been migrated since we read it.
      definitionFor(batches);
    }
  }

  /** Stores the fresh rows of all the batches in one commit, and returns a receipt for each. */
  public List<Receipt> append(List<Batch> batches) throws IOException {
    return publish(List.of(Staged.withoutFiles(batches)));
  }

  /** Something to stage batches with, for the table as last read. */
  public Stager stager() throws IOException {
    return new Stager(state(), fit, table.files(), clock);
  }

  /**
   * Like {@link #append}, for batches that may have their files already. Repeats are looked for
   * here all the same, in the version that the commit follows.
   */
  public List<Receipt> publish(List<Staged> parts) throws IOException {
    List<Batch> batches = parts.stream().flatMap(part -> part.batches().stream()).toList();
    check(batches);
    Append append = new Append(parts, fit, table, retracted);
    for (int attempt = 1; log.state().isEmpty(); attempt++) {
      // A table keeps its layout, so a bad one makes none.
      append.checkPartitions(spec.partitioning());
      write(
          Change.withoutFiles(Change.Purpose.CREATE, definitionFor(batches), epochSlots(Map.of())),
          attempt);
    }
    commit(state -> Optional.of(append.plan(state, creationTime())));
    return append.receipts(state().version());
  }

  /** Creates a table that is not made by appending, unless it exists. */
  public void create(UnaryOperator<TableDefinition> shape, Map<String, Long> slots)
      throws IOException {
    for (int attempt = 1; log.state().isEmpty(); attempt++) {
      Map<String, Long> all = new TreeMap<>(slots);
      all.putAll(epochSlots(Map.of()));
      write(
          Change.withoutFiles(Change.Purpose.CREATE, shape.apply(spec.emptyTable()), all), attempt);
    }
  }

  /**
   * Undoes another engine's upgrade of the protocol, if there is one, and returns the table as it
   * was before. Such a table is not writable, so this commit holds nothing else. In particular, it
   * leaves the other engine's changes of rows for the next commit to record, or to halt at.
   */
  public Optional<TableState> downgrade() throws IOException {
    log.catchUp();
    for (int attempt = 1; ; attempt++) {
      TableState state = state().copy();
      refuseFor(TableSpec.whyUnreadable(state).or(() -> spec.whyNotOurs(state.definition())));
      if (Protocol.excess(state).isEmpty()) {
        return Optional.empty();
      }
      Change change =
          Change.withoutFiles(
              Change.Purpose.DOWNGRADE,
              Protocol.downgraded(state, log.location()),
              epochSlots(state.slots()));
      Invariants.check(change, state);
      if (write(change, attempt)) {
        return Optional.of(state);
      }
    }
  }

  /** The table's definition with the properties that our next commit will set. */
  public TableDefinition intendedDefinition() throws IOException {
    TableDefinition current = writableState().definition();
    return propertiesApplied ? current : current.withProperties(spec.properties());
  }

  /**
   * Carries out a rewrite. False if its files or columns have changed since it was planned, which
   * is also so if it was already committed.
   */
  public boolean rewrite(Rewrite rewrite) throws IOException {
    return commit(rewrite::plan);
  }

  /**
   * Commits the promise that no file created before this time will be added to the table. Vacuum
   * may then delete such a file even if the process that wrote it is only asleep.
   */
  public void fenceOffFilesBefore(long millis) throws IOException {
    commit(
        state -> {
          // Always a real commit, which also proves that the state it leaves us with is current.
          Map<String, Long> horizon = Map.of(Slots.VACUUM, Math.max(millis, state.vacuumHorizon()));
          return Optional.of(
              Change.withoutFiles(Change.Purpose.VACUUM, state.definition(), horizon));
        });
  }

  /**
   * Raises the table to stored format 2, unless it is there already, and returns it. A feature
   * calls this before it stores anything that a release which knows only format 1 would damage.
   */
  public TableDefinition raiseFormat() throws IOException {
    return setProperties(Map.of(TableDefinition.FORMAT, "2"));
  }

  /** Sets table properties, in a commit of their own if any differs. */
  public TableDefinition setProperties(Map<String, String> properties) throws IOException {
    commit(
        state ->
            Optional.of(
                Change.withoutFiles(
                    Change.Purpose.CLAIM,
                    state.definition().withProperties(properties),
                    Map.of())));
    return state().definition();
  }

  /** The time to stamp on a new file: now, unless another clock has put the horizon later. */
  public long creationTime() throws IOException {
    return Math.max(clock.millis(), state().vacuumHorizon());
  }

  /** The table as last read. */
  public TableState state() throws IOException {
    return log.state()
        .orElseThrow(
            () ->
                Refusal.incompatible(
                    log.location()
                        + ": there is no table here. Check the stream's name and lake.uri."));
  }

  /** The table as last read, provided that we may commit to it. */
  public TableState writableState() throws IOException {
    if (spec.whyUnwritable(state()).isPresent()) {
      log.catchUp();
    }
    TableState state = state();
    refuseFor(spec.whyUnwritable(state));
    epochSlots(state.slots());
    return state;
  }

  private void refuseFor(Optional<String> reason) throws Refusal {
    if (reason.isPresent()) {
      throw Refusal.incompatible(log.location() + ": " + reason.get());
    }
  }

  private TableDefinition definitionFor(List<Batch> batches) throws IOException {
    boolean exists = log.state().isPresent();
    TableDefinition definition = exists ? writableState().definition() : spec.emptyTable();
    for (Schema schema :
        batches.stream()
            .flatMap(batch -> batch.blocks().stream())
            .map(Block::schema)
            .distinct()
            .toList()) {
      if (!exists) {
        fit.checkPartitioning(schema);
      }
      definition = fit.extend(definition, schema);
    }
    return definition;
  }

  /** Commits what the planner asks for. False if the planner returned no change. */
  public boolean commit(Planner planner) throws IOException {
    for (int attempt = 1; ; attempt++) {
      TableState state = writableState();
      Optional<Change> plan;
      try {
        plan = planner.plan(state);
      } catch (IOException failure) {
        if (attempt < MAX_ATTEMPTS && movedOn(state, failure)) {
          continue;
        }
        throw failure;
      }
      if (plan.isEmpty()) {
        return false;
      }
      Optional<Change> change = complete(plan.get(), state);
      change.ifPresent(completed -> Invariants.check(completed, state));
      if (change.isEmpty()
          && plan.get().purpose() == Change.Purpose.APPEND
          && attempt < MAX_ATTEMPTS) {
        // Repeats are acknowledged without a commit, so nothing else shows that they are still
        // there.
        log.catchUp();
        if (state().version() != state.version() && state().foreignChange().isPresent()) {
          continue;
        }
      }
      if (change.isEmpty() || write(change.get(), attempt)) {
        propertiesApplied = true;
        return true;
      }
    }
  }

  private boolean movedOn(TableState planned, IOException failure) throws IOException {
    if (failure instanceof NoSuchFileException) {
      log.reload(); // A file that we wanted may have been replaced and vacuumed.
    } else if (failure instanceof Refusal) {
      log.catchUp(); // A constraint may have been dropped.
    } else {
      return false;
    }
    return state().version() > planned.version();
  }

  /** The planned change with our epoch and properties; empty if it would change nothing. */
  private Optional<Change> complete(Change plan, TableState state) throws IOException {
    TableDefinition definition =
        propertiesApplied ? plan.definition() : plan.definition().withProperties(spec.properties());
    if (state.slots().containsKey(Slots.ERASED_LIST) || state.expiredRows() > 0) {
      // Another engine's RESTORE brings back old properties, but leaves these slots as they are.
      definition = definition.atFormat2();
    }
    Map<String, Long> epoch = epochSlots(state.slots());
    Map<String, Long> slots = new TreeMap<>(plan.slots());
    if (state.foreignChange().isPresent() && plan.purpose() != Change.Purpose.APPEND) {
      // Our commit hides the other engine's change, so it must record what that deleted.
      slots.putAll(table.slotsFor(state, table.ledger(state), creationTime()));
    }
    slots.putAll(epoch);
    slots.entrySet().removeAll(state.slots().entrySet());
    if (slots.isEmpty()
        && plan.added().isEmpty()
        && plan.removed().isEmpty()
        && plan.marked().isEmpty()
        && definition.equals(state.definition())
        && plan.purpose() != Change.Purpose.VACUUM) {
      return Optional.empty();
    }
    slots.putAll(epoch);
    return Optional.of(
        new Change(plan.purpose(), definition, plan.added(), plan.removed(), slots, plan.marked()));
  }

  /**
   * The slots by which a commit states our epoch. Refuses if a later owner has claimed the table;
   * since each commit builds on the version before it, no earlier owner can miss that claim.
   */
  private Map<String, Long> epochSlots(Map<String, Long> current) throws Refusal {
    long epoch = current.getOrDefault(Slots.EPOCH, 0L);
    if (role instanceof Role.Successor successor) {
      role = new Role.Owner(epoch + 1, successor.id());
    }
    if (!(role instanceof Role.Owner owner)) {
      return Map.of(Slots.EPOCH, epoch);
    } else if (epoch < owner.epoch()) {
      return Map.of(Slots.EPOCH, owner.epoch(), Slots.OWNER, owner.id());
    } else if (epoch == owner.epoch() && current.getOrDefault(Slots.OWNER, 0L) == owner.id()) {
      return Map.of(Slots.EPOCH, epoch);
    }
    throw new Refusal(
        Refusal.Reason.NOT_WRITER,
        "%s: another writer has claimed the table with epoch %d; ours is %d."
            .formatted(log.location(), epoch, owner.epoch()));
  }

  /** False if the race was lost, in which case the winner has been read. */
  private boolean write(Change change, int attempt) throws IOException {
    Outcome outcome = log.commit(change);
    if (outcome instanceof Outcome.Unknown unknown) {
      throw unknown.cause();
    } else if (outcome instanceof Outcome.Committed) {
      return true;
    } else if (attempt >= MAX_ATTEMPTS) {
      throw new IOException(
          "%s: another writer committed first %d times running. Try again when it is less busy."
              .formatted(log.location(), attempt));
    }
    log.catchUp();
    return false;
  }
}
