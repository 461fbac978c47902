package io.voltlake.sink.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.connector.row.Block;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.cut.Cutter;
import io.voltlake.sink.cut.Database;
import io.voltlake.sink.cut.ExportLayout;
import io.voltlake.sink.cut.ExportStatistics;
import io.voltlake.sink.cut.ExportStatistics.Replica;
import io.voltlake.sink.cut.Source;
import io.voltlake.sink.cut.table.CutTable;
import io.voltlake.sink.daemon.LakeCuts;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.mirror.Mirror;
import io.voltlake.sink.mirror.ModelTable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A writer with cuts and mirrors, and its standby, beside a database in which little happens. */
@ExtendWith(QuietLog.class)
class IdleCutsTest implements Database {
  private static final Duration INTERVAL = Duration.ofSeconds(10);

  private final World world =
      new World(
          0,
          random -> new Weather(50, 0, 0, 0, 2000),
          weather -> Map.of("lake.uri", "/simulated", "volt.servers", "model", "mirror", "true"));
  private final Map<String, ModelTable> tables = new TreeMap<>();
  private final List<Mirror> mirrors = new ArrayList<>();
  private Instant now = Instant.parse("2027-01-01T00:00:00Z");
  private String catalog = "1";
  private Lake lake;
  private Cutter cutter;

  @BeforeEach
  void start() {
    Daemons daemons = new Daemons(world);
    daemons.start();
    world.scheduler.pass(15_000);
    lake = daemons.anyWriter().orElseThrow().lake();
    cutter = new Cutter(this, LakeCuts.of(lake), stream -> true, INTERVAL);
  }

  @AfterEach
  void stop() throws IOException {
    for (Mirror mirror : mirrors) {
      mirror.close();
    }
    world.scheduler.stop();
    assertThat(world.violation()).isEmpty();
  }

  @Test
  void anIdlePairWithCutsAndMirrorsMakesAtMostOneRequestASecond() throws IOException {
    mirror(6);
    pass(66); // Past the vacuum that follows the mirrors' last commits.
    int before = world.trace().size();

    pass(126); // Takes in a merge of the cuts, and two passes of vacuum.

    int requests = world.trace().size() - before;
    System.out.println(requests + " idle requests in 1,260 s, with cuts and mirrors");
    assertThat(requests).isBetween(1, 1260);
    assertThat(newest().completeThrough()).isEqualTo(now);
    assertThat(newest().positions()).allMatch(position -> position.mirrorVersion().isPresent());
  }

  @Test
  void publishesEachChangeAndItsFirstRepeatAndThenOneCutAMinute() throws IOException {
    mirror(1);
    pass(6);
    assertThat(newest().completeThrough()).isEqualTo("2027-01-01T00:01:00Z");
    pass(1);
    assertThat(newest().completeThrough()).isEqualTo("2027-01-01T00:01:00Z");
    assertThat(cutter.idleFor()).isEqualTo(INTERVAL);

    change("table0");
    pass(1);
    assertThat(newest().completeThrough()).isEqualTo("2027-01-01T00:01:20Z");
    assertThat(cutter.idleFor()).isZero();
    pass(3);
    assertThat(newest().completeThrough()).isEqualTo("2027-01-01T00:01:30Z");
  }

  @Test
  void aChangeOfSchemaGetsACutThatNamesNoOldVersionOfAMirror() throws IOException {
    mirror(1);
    pass(7);
    assertThat(newest().positions()).allMatch(position -> position.mirrorVersion().isPresent());

    catalog = "2";
    cut();

    assertThat(newest().completeThrough()).isEqualTo(now);
    assertThat(newest().positions()).allMatch(position -> position.mirrorVersion().isEmpty());
  }

  private void mirror(int count) throws IOException {
    while (tables.size() < count) {
      String name = "table" + tables.size();
      ModelTable table = new ModelTable(name);
      tables.put(name, table);
      change(name);
      Mirror.Environment environment =
          table.environment(lake, () -> cutter.status().newest(), Runnable::run);
      mirrors.add(
          new Mirror(name, lake.table(name), lake.table(Mirror.tableOf(name)), environment));
    }
  }

  private void change(String name) throws IOException {
    tables.get(name).upsert(1, now.getEpochSecond());
    for (Block block : tables.get(name).takeExported()) {
      Lake.await(lake.submit(Batch.inOrder(name, block)));
    }
  }

  private void pass(int intervals) throws IOException {
    for (int i = 0; i < intervals; i++) {
      long end = world.scheduler.now() + INTERVAL.toMillis();
      cut();
      for (Mirror mirror : mirrors) {
        mirror.step();
      }
      world.scheduler.pass(Math.max(0, end - world.scheduler.now()));
    }
  }

  private void cut() throws IOException {
    now = now.plus(INTERVAL);
    cutter.take(now);
    cutter.publishReady(statistics());
  }

  private Cut newest() throws IOException {
    return new CutTable(lake.table(CutTable.NAME)).newest().orElseThrow();
  }

  @Override
  public ExportLayout layout() {
    Map<String, ExportLayout.Stream> streams = new TreeMap<>();
    tables.keySet().forEach(name -> streams.put(name, new ExportLayout.Stream(false, 100)));
    return new ExportLayout(catalog, 3, Duration.ofSeconds(1), streams);
  }

  @Override
  public ExportStatistics statistics() {
    long clock = now.toEpochMilli() * 1000;
    List<Replica> replicas = new ArrayList<>();
    tables.forEach(
        (name, table) ->
            table
                .glance(name)
                .last()
                .forEach(
                    (partition, last) -> {
                      Source source = new Source(name, partition);
                      replicas.add(
                          new Replica(source, "lake", 0, clock, last, 0, 0, 0, true, false));
                    }));
    return new ExportStatistics(tables.get("table0").glance("table0").life(), replicas);
  }

  @Override
  public void barrier() {}

  @Override
  public void fence() {}
}
