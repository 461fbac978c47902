package io.voltlake.sink.simulation;

import static io.voltlake.sink.simulation.SimulatedVolt.STREAM;

import io.voltlake.sink.commit.Rows.Id;
import io.voltlake.sink.cut.Cutter;
import io.voltlake.sink.daemon.LakeCuts;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.mirror.Mirror;
import io.voltlake.sink.simulation.TableHistory.Commit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Each writer's cuts and mirror, and the checks of what they claim. */
final class CutsAndMirror implements Actor {
  private static final String SLOT = "voltlake.mirror.";

  private final World world;
  private final SimulatedTable volt;
  private final Daemons daemons;
  private final TableHistory stream;
  private final TableHistory mirror;
  private final Set<Map<String, Object>> checkedCutRows = new HashSet<>();
  private final Set<Daemons.Writer> started = new HashSet<>();

  CutsAndMirror(World world, SimulatedTable volt, Daemons daemons) {
    this.world = world;
    this.volt = volt;
    this.daemons = daemons;
    this.stream = world.table(STREAM);
    this.mirror = world.table(STREAM + "_mirror");
  }

  static Map<String, String> settings(Weather weather, boolean deletionVectors) {
    Map<String, String> settings = new HashMap<>(weather.settings());
    settings.putAll(
        Map.of(
            "volt.servers",
            "model",
            "mirror",
            "true",
            "mirror.interval",
            "1s",
            "sync.rate",
            "100",
            "mirror.deletion.vectors",
            "" + deletionVectors));
    return settings;
  }

  @Override
  public void start() {
    mirror.onCommit(this::checkVersion);
    world.table("voltlake_cuts").onCommit(this::checkCuts);
    world.repeat(200, () -> daemons.anyWriter().filter(started::add).ifPresent(this::run));
  }

  private void run(Daemons.Writer writer) {
    Lake lake = writer.lake();
    // The model's clock moves a millisecond at each reading, so some idle cuts are skipped.
    Cutter cutter = new Cutter(volt, LakeCuts.of(lake), name -> true, Duration.ofMillis(5));
    Mirror.Environment environment =
        volt.table.environment(
            lake,
            () -> cutter.status().newest(),
            task -> world.scheduler.start(300, writer.process()::isAlive, task));
    onThread(
        writer,
        () -> {
          while (daemons.isWriter(writer)) {
            world.scheduler.pass(world.random.nextInt(500, 3000));
            world.tolerateFaults(
                () -> {
                  cutter.resume();
                  cutter.take(Instant.ofEpochMilli(volt.table.tick() / 1000));
                  world.scheduler.pass(world.random.nextInt(1, 500));
                  cutter.publishReady(volt.statistics());
                });
          }
        });
    onThread(
        writer,
        () -> {
          try (Mirror steps =
              new Mirror(
                  STREAM, lake.table(STREAM), lake.table(Mirror.tableOf(STREAM)), environment)) {
            while (daemons.isWriter(writer)) {
              world.scheduler.pass(world.random.nextInt(1, 100));
              world.tolerateFaults(
                  () -> world.scheduler.pass(Math.max(0, steps.step().toMillis())));
            }
          }
        });
  }

  /** The work is begun again if it fails, for as long as the writer lasts. */
  private void onThread(Daemons.Writer writer, World.Work work) {
    world.scheduler.start(
        0,
        writer.process()::isAlive,
        () -> {
          while (daemons.isWriter(writer)) {
            world.tolerateFaults(work);
            world.scheduler.pass(200);
          }
        });
  }

  private void checkVersion(Commit commit) {
    List<Map<String, Object>> rows = ownRows(commit);
    world.require(
        rows.stream().map(row -> row.get("id")).distinct().count() == rows.size(),
        "duplicate: a mirror has a key twice");
    if (commit.slots().getOrDefault(SLOT + "through", 0L) != 0) {
      Map<Long, Long> last = new TreeMap<>();
      LongStream.range(0, 3)
          .forEach(each -> last.put(each, commit.slots().get(SLOT + "partition." + each)));
      world.require(
          isAmong(rows, volt.at(commit.slots().get(SLOT + "life"), last)),
          "claim: a whole version of the mirror is no state of the table");
      world.count("a whole version");
    }
    if (commit.actions().stream()
        .anyMatch(action -> action.path("add").hasNonNull("deletionVector"))) {
      world.count("a deletion vector");
    }
  }

  private void checkCuts(Commit commit) {
    commit.rows().stream().collect(Collectors.groupingBy(row -> row.get("cut"))).values().stream()
        .filter(checkedCutRows::addAll)
        .forEach(this::checkCut);
  }

  private void checkCut(List<Map<String, Object>> rows) {
    Map<Long, Long> last = new TreeMap<>();
    rows.forEach(
        row ->
            last.put((Long) row.get("volt_partition_id"), (Long) row.get("last_sequence_number")));
    Map<String, Object> cut = rows.get(0);
    List<SimulatedTable.Moment> moments = volt.at((Long) cut.get("database_started"), last);
    world.require(
        rows.size() == 3 && !moments.isEmpty(),
        "claim: a cut is no position of the database: " + rows);
    if (moments.isEmpty()) {
      return;
    }
    Set<Id> absent = new HashSet<>(moments.get(0).exported());
    stream.at((Long) cut.getOrDefault("table_version", -1L)).rows().stream()
        .map(TableHistory::idOf)
        .forEach(absent::remove);
    long missing = rows.stream().mapToLong(row -> (Long) row.get("missing_rows")).sum();
    world.require(
        absent.isEmpty() == (missing == 0),
        "claim: a cut lacks %s, and counts %s as missing".formatted(absent, missing));
    world.require(
        absent.isEmpty() || cut.get("whole").equals(0L),
        "claim: a cut that lacks rows is called whole");
    world.count(absent.isEmpty() ? "a complete cut" : "a cut with missing rows");
    if (cut.get("mirror_version") instanceof Long version) {
      world.require(
          isAmong(ownRows(mirror.at(version)), moments),
          "claim: a cut names a version of the mirror that differs from it");
      world.count("a cut that names a version");
    }
  }

  private static boolean isAmong(
      List<Map<String, Object>> rows, List<SimulatedTable.Moment> moments) {
    return moments.stream().anyMatch(moment -> moment.rows().equals(Set.copyOf(rows)));
  }

  private static List<Map<String, Object>> ownRows(Commit commit) {
    List<Map<String, Object>> rows = new ArrayList<>();
    commit.rows().forEach(row -> rows.add(new HashMap<>(row)));
    rows.forEach(row -> row.keySet().removeIf(column -> column.startsWith("volt_")));
    return rows;
  }

  /** The mirror must come to equal the table, whatever was lost on the way. */
  @Override
  public boolean isSettled() {
    return mirror.latest().slots().getOrDefault(SLOT + "through", 0L) != 0
        && Set.copyOf(ownRows(mirror.latest())).equals(volt.table.rows());
  }
}
