package io.voltlake.sink.lake;

import static java.util.Objects.requireNonNull;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Role;
import io.voltlake.sink.commit.Sink;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.delta.DeltaTableLog;
import io.voltlake.sink.maintenance.OpenTable;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.storage.StorageSettings;
import io.voltlake.sink.storage.Stores;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tables under one {@code lake.uri}. Tables are named as {@link TableId#of} reads. */
public final class Lake implements Sink, Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Lake.class);
  private static final int MAX_TABLES = 1000;
  private static final Duration BUSY_AFTER_BATCH = Duration.ofSeconds(5);
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final Duration FINISH_COMMITS = Duration.ofSeconds(20);

  private final Settings settings;
  private final TableStores stores;
  private final Runnable closeRoot;
  private final Platform platform;
  private final TableWriter.Shared shared;
  private final Map<TableId, TableWriter> writers = new LinkedHashMap<>();
  private volatile boolean closed;
  private volatile boolean claimed;
  private volatile long busyUntilNanos;

  private Lake(
      Settings settings,
      TableStores stores,
      Runnable closeRoot,
      Role role,
      LakeObserver observer,
      LongConsumer fenced,
      Platform platform) {
    this.settings = settings;
    this.stores = stores;
    this.closeRoot = closeRoot;
    this.platform = platform;
    this.busyUntilNanos = platform.nanos();
    this.shared =
        new TableWriter.Shared(
            settings,
            role,
            stores,
            platform,
            new EncodingBudget(Runtime.getRuntime().maxMemory()),
            observer,
            fenced);
    platform.after(TICK, this::tick);
    new IdleWatch(stores, platform, this::openWriters).start();
  }

  private void tick() {
    platform.after(TICK, this::tick);
    openWriters().forEach(TableWriter::tick);
  }

  /** For commands that only read. It writes nothing, not even a probe. */
  public static Lake reading(Settings settings) throws IOException {
    return open(settings, false, new Role.Guest());
  }

  /** For commands that commit beside whichever daemon owns the tables, or none. */
  public static Lake guest(Settings settings) throws IOException {
    return open(settings, true, new Role.Guest());
  }

  /**
   * For a process that needs no lease, such as a Kafka Connect task. It claims each table it uses.
   */
  public static Lake claiming(Settings settings) throws IOException {
    return open(settings, true, new Role.Successor(ThreadLocalRandom.current().nextLong()));
  }

  /**
   * For the holder of the lease. It claims every table at once, so that no earlier owner can commit
   * even to an idle one. {@code fenced} is given the epoch of any later owner that it meets.
   */
  public static Lake owner(
      Settings settings,
      ObjectStore root,
      Role.Owner role,
      LakeObserver observer,
      LongConsumer fenced) {
    return on(new SystemPlatform(), settings, root, role, observer, fenced);
  }

  /**
   * A lake on a platform of the caller's, which it closes. An owner begins as in {@link #owner}.
   */
  public static Lake on(
      Platform platform,
      Settings settings,
      ObjectStore root,
      Role role,
      LakeObserver observer,
      LongConsumer fenced) {
    TableStores stores = new TableStores(settings, root, true, platform);
    Lake lake = new Lake(settings, stores, () -> {}, role, observer, fenced, platform);
    if (role instanceof Role.Owner) {
      platform.threads().execute(lake::claimAll);
    }
    return lake;
  }

  private static Lake open(Settings settings, boolean writing, Role role) throws IOException {
    LakeSettings.check(settings);
    String location = settings.get(StorageSettings.LAKE_URI);
    ObjectStore root =
        writing ? Stores.openForWriting(location, settings) : Stores.open(location, settings);
    Platform platform = new SystemPlatform();
    return new Lake(
        settings,
        new TableStores(settings, root, writing, platform),
        root::close,
        role,
        LakeObserver.NONE,
        epoch -> {},
        platform);
  }

  private void claimAll() {
    List<IOException> problems = new ArrayList<>();
    try {
      List<Future<Boolean>> claims = new ArrayList<>();
      for (String stream : streams(problems::add)) {
        claims.add(writer(stream).claim());
      }
      for (Future<Boolean> claim : claims) {
        await(claim);
      }
    } catch (IOException | RuntimeException | Error problem) {
      problems.add(Refusal.of(problem));
    }
    claimed = true;
    if (!problems.isEmpty() && !closed) {
      problems.forEach(
          problem -> LOG.warn("Not every table is claimed yet: {}", problem.getMessage()));
      platform.after(Duration.ofMinutes(1), () -> platform.threads().execute(this::claimAll));
    }
  }

  /** Whether an owner has had its first try at claiming every table. */
  public boolean hasClaimed() {
    return claimed;
  }

  /** Whether a batch has arrived in the last few seconds. */
  public boolean isBusy() {
    return busyUntilNanos - platform.nanos() > 0;
  }

  @Override
  public CompletableFuture<Receipt> submit(Batch batch) {
    busyUntilNanos = platform.nanos() + BUSY_AFTER_BATCH.toNanos();
    try {
      return writer(batch.stream()).submit(batch);
    } catch (Refusal refusal) {
      return CompletableFuture.failedFuture(refusal);
    }
  }

  @Override
  public CompletableFuture<Map<String, Long>> progress(String stream) {
    try {
      return writer(stream).progress();
    } catch (Refusal refusal) {
      return CompletableFuture.failedFuture(refusal);
    }
  }

  /** A table, for work on its files. */
  public OpenTable table(String stream) throws IOException {
    return writer(stream).open();
  }

  /** Where a table is, whether or not it exists yet. */
  public ObjectStore store(String stream) throws IOException {
    return stores.of(TableId.of(stream));
  }

  /** Reads a table afresh; empty if there is none of ours. */
  public Optional<TableStatus> status(String stream) throws IOException {
    return stores.read(store(stream), Optional.empty());
  }

  /** Reads every table of ours afresh. One that cannot be read goes to {@code problems}. */
  public List<TableStatus> statuses(Consumer<IOException> problems) throws IOException {
    return stores.survey(problems);
  }

  /** A warning for each place where a table would go, but someone else's files are in the way. */
  public List<String> occupiedPlaces() throws IOException {
    return stores.occupied();
  }

  /** The tables, side tables too, that exist where these settings would write them. */
  public List<String> streams(Consumer<IOException> problems) throws IOException {
    List<String> streams = new ArrayList<>();
    for (TableStatus table : statuses(problems)) {
      try {
        if (settings.get(LakeSettings.SOURCE).equals(table.properties().get(TableDefinition.SOURCE))
            && new DeltaTableLog(store(table.stream()), InstantSource.system())
                .location()
                .equals(table.location())) {
          streams.add(table.stream());
        }
      } catch (IOException problem) {
        problems.accept(problem);
      }
    }
    return streams;
  }

  /**
   * Takes a table as it now is, after it was removed, replaced or shortened, so that its writers go
   * on. Says in a line what they will do; empty if the lake has never had the table.
   */
  public Optional<String> accept(String stream) throws IOException {
    return stores.accept(TableId.of(stream), platform.clock());
  }

  /** The streams whose tables this process has used so far. */
  public List<String> openStreams() {
    synchronized (this) {
      return writers.keySet().stream()
          .filter(id -> id.kind() == TableId.Kind.STREAM)
          .map(TableId::stream)
          .toList();
    }
  }

  /** Finishes the commits in hand of a stream's tables, and forgets them. */
  public void release(String stream) {
    List<TableWriter> released;
    synchronized (this) {
      released =
          Arrays.stream(TableId.Kind.values())
              .map(kind -> writers.remove(new TableId(TableId.of(stream).stream(), kind)))
              .filter(Objects::nonNull)
              .toList();
    }
    finish(released);
  }

  /** Finishes the commits in hand, and refuses the batches that wait. */
  @Override
  public void close() {
    platform.housekeeper().close();
    synchronized (this) {
      closed = true;
    }
    finish(openWriters());
    platform.close();
    stores.close();
    closeRoot.run();
  }

  private void finish(List<TableWriter> closing) {
    List<CompletableFuture<Boolean>> ends =
        closing.stream().map(writer -> writer.close(stopped())).toList();
    long deadline = platform.nanos() + FINISH_COMMITS.toNanos();
    try {
      for (Future<Boolean> end : ends) {
        end.get(deadline - platform.nanos(), TimeUnit.NANOSECONDS);
      }
    } catch (ExecutionException | TimeoutException unfinished) {
      LOG.debug("Stopping with a commit in hand", unfinished);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Refusal stopped() {
    return new Refusal(Refusal.Reason.UNAVAILABLE, "this process has stopped writing the table");
  }

  private synchronized List<TableWriter> openWriters() {
    return List.copyOf(writers.values());
  }

  private synchronized TableWriter writer(String stream) throws Refusal {
    TableId id = TableId.of(stream);
    if (closed) {
      throw stopped();
    } else if (!writers.containsKey(id)) {
      new TableLayout(settings, id).checkName();
      if (writers.size() >= MAX_TABLES) {
        throw Refusal.incompatible(
            "one process writes at most "
                + MAX_TABLES
                + " tables. Give further streams a daemon and lake.uri of their own.");
      }
    }
    return writers.computeIfAbsent(id, key -> new TableWriter(key, shared));
  }

  /** Waits for a result, and gives back the failure as it was thrown. */
  public static <T> T await(Future<T> result) throws IOException {
    try {
      return result.get();
    } catch (ExecutionException e) {
      throw Refusal.of(requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }
}
