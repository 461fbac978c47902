package io.voltlake.sink.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.voltlake.sink.columns.ColumnSettings;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.privacy.Erasure;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** In every third run a column is hashed, rows expire, and an operator erases and purges. */
final class PersonalData implements Actor {
  /** Its clear values are "text" and a number. */
  static final String COLUMN = "pan";

  private static final String KEY = "0123456789abcdef0123456789abcdef";
  private static final long RETENTION_MILLIS = 8000;

  private final World world;
  private final SimulatedVolt volt;
  private final Set<Long> requested = new HashSet<>();
  private final Set<Rows.Id> listed = new HashSet<>();

  PersonalData(World world, SimulatedVolt volt) {
    this.world = world;
    this.volt = volt;
  }

  static Map<String, String> settings(long seed, Map<String, String> others) {
    Map<String, String> all = new HashMap<>(others);
    if (seed % 3 == 2) {
      all.putAll(
          Map.of(
              "stream.orders.columns.hash",
              COLUMN,
              "hash.key",
              KEY,
              "stream.orders.retention.rows",
              RETENTION_MILLIS + "ms"));
    }
    return all;
  }

  static boolean isOn(World world) {
    return world.settings.find(ColumnSettings.KEY).isPresent();
  }

  /** An exported row's values as the table must hold them. */
  static Map<String, Object> stored(Map<String, Object> exported) {
    Map<String, Object> values = new TreeMap<>(exported);
    values.computeIfPresent(
        COLUMN,
        (name, clear) ->
            Hashing.hmacSha256(KEY.getBytes(UTF_8)).hashString((String) clear, UTF_8).toString());
    return values;
  }

  @Override
  public void start() {
    if (isOn(world)) {
      world
          .table(SimulatedVolt.STREAM + "_erased")
          .onCommit(commit -> commit.rows().forEach(row -> listed.add(TableHistory.idOf(row))));
      world.sometimes(8, this::erase);
    }
  }

  /** Whether a commit of this purpose may take this row out for good. */
  boolean allowsRemoval(String purpose, Rows.Id row) {
    long latestClock = world.scheduler.now() + world.weather.skew();
    return purpose.equals("erase")
        ? isListedAsErased(row)
        : purpose.equals("expire") && row.timestamp() / 1000 < latestClock - RETENTION_MILLIS;
  }

  boolean isListedAsErased(Rows.Id row) {
    return listed.contains(row) && requested.contains(row.sequence());
  }

  private void erase() {
    List<SimulatedVolt.Row> all =
        world.table(SimulatedVolt.STREAM).latest().rows().stream()
            .map(row -> volt.exported().get(TableHistory.idOf(row)))
            .toList();
    if (all.isEmpty()) {
      return;
    }
    SimulatedVolt.Row chosen = all.get(Math.max(0, all.size() - world.random.nextInt(1, 30)));
    requested.add(chosen.id().sequence());
    SimulatedProcess process = new SimulatedProcess(world, "erase");
    process.run(
        () -> {
          try (Lake lake = process.guest()) {
            Set<Rows.Id> before = matching(chosen);
            Erasure erasure =
                new Erasure(
                    lake,
                    SimulatedVolt.STREAM,
                    COLUMN,
                    List.of((String) chosen.values().get(COLUMN)));
            erasure.carryOut("operator");
            world.require(
                Collections.disjoint(before, matching(chosen)),
                "kept: an erased row is still there");
            if (world.random.nextInt(4) > 0) {
              erasure.purge();
              world.count("a purge");
            }
          }
        });
  }

  private Set<Rows.Id> matching(SimulatedVolt.Row chosen) {
    return world.table(SimulatedVolt.STREAM).latest().rows().stream()
        .map(TableHistory::idOf)
        .filter(id -> id.sequence() == chosen.id().sequence())
        .collect(Collectors.toSet());
  }
}
