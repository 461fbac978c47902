package io.voltlake.sink.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.simulation.SimulatedStore.Verb;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts what two daemons with default settings ask of a healthy store, in simulated time. */
@ExtendWith(QuietLog.class)
class RequestsTest {
  private static final int STAGE_BYTES = 2000;

  private final World world =
      new World(
          0,
          random -> new Weather(50, 0, 0, 0, STAGE_BYTES),
          weather -> Map.of("lake.uri", "/simulated", "compaction.enabled", "false"));
  private final Daemons daemons = new Daemons(world);
  private long sent;

  @AfterEach
  void stop() {
    world.scheduler.stop();
    assertThat(world.violation()).isEmpty();
  }

  private Daemons.Writer start() {
    daemons.start();
    millisUntil(() -> daemons.anyWriter().isPresent());
    return daemons.anyWriter().orElseThrow();
  }

  private long millisUntil(BooleanSupplier condition) {
    long start = world.scheduler.now();
    while (!condition.getAsBoolean() && world.scheduler.now() - start < 60_000) {
      world.scheduler.pass(10);
    }
    return world.scheduler.now() - start;
  }

  private CompletableFuture<Receipt> submit(Lake lake, String stream, int rows) {
    sent += rows;
    return lake.submit(Batch.inOrder(stream, Rows.sequence(sent - rows + 1, sent, Rows.START)));
  }

  private List<World.Traced> requestsDuring(World.Work work) {
    int before = world.trace().size();
    world.tolerateFaults(work);
    return List.copyOf(world.trace().subList(before, world.trace().size()));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 40})
  void anIdleWriterAndStandbyMakeAtMostOneRequestASecond(int tables) throws IOException {
    Lake lake = start().lake();
    for (int table = 0; table < tables; table++) {
      Lake.await(submit(lake, "table" + table, 1));
    }
    world.scheduler.pass(11 * 60_000); // Past the vacuum that follows the last commit.

    List<World.Traced> requests = requestsDuring(() -> world.scheduler.pass(1_800_000));

    System.out.println(requests.size() + " idle requests in 1,800 s; tables: " + tables);
    assertThat(requests.size()).isBetween(1, 1800);
    assertThat(requests.stream().map(World.Traced::process).distinct()).hasSize(2);
  }

  @Test
  void anIdleWriterReadsAGuestsCommitWithinSeconds() throws IOException {
    Lake lake = start().lake();
    for (int table = 0; table < 5; table++) {
      Lake.await(submit(lake, "table" + table, 1));
    }
    world.scheduler.pass(30_000);
    AtomicLong version = new AtomicLong();
    try (Lake guest = new SimulatedProcess(world, "import").guest()) {
      version.set(Lake.await(submit(guest, "table3", 1)).version());
    }

    world.scheduler.pass(13_000);

    assertThat(lake.table("table3").snapshot().version()).isEqualTo(version.get());
  }

  @ParameterizedTest
  @CsvSource({"true, 12000", "false, 15000"})
  void aStandbyTakesOverAboutALeaseAfterTheWriterFallsSilent(boolean busy, long mostMillis)
      throws IOException {
    Daemons.Writer writer = start();
    for (int second = 0; second < 20; second++) {
      world.scheduler.pass(1000);
      if (busy) {
        Lake.await(submit(writer.lake(), "orders", 1));
      }
    }
    world.scheduler.start(
        0, () -> true, () -> writer.process().pause(world.scheduler.newFuture(), 100_000));
    world.scheduler.pass(1);

    assertThat(millisUntil(() -> daemons.anyWriter().isPresent())).isBetween(6000L, mostMillis);
  }

  @Test
  void aCheckpointReadsOnlyTheNewestOfTheEntriesThatItsWriterCommitted() throws IOException {
    Lake lake = start().lake();
    for (int commit = 0; commit < 98; commit++) {
      Lake.await(submit(lake, "orders", 1));
    }

    List<World.Traced> requests =
        requestsDuring(
            () -> {
              Lake.await(submit(lake, "orders", 1));
              world.scheduler.pass(3000);
            });

    assertThat(count(requests, Verb.PUT, "checkpoint.parquet")).isOne();
    assertThat(count(requests, Verb.READ, "_delta_log")).isLessThan(5);
  }

  @Test
  void smallBatchesThatShareACommitShareOneFile() throws IOException {
    List<World.Traced> requests = burst(2);

    assertThat(count(requests, Verb.PUT, "/volt-"))
        .isEqualTo(count(requests, Verb.CREATE, "_delta_log"))
        .isLessThan(4);
  }

  @Test
  void largeBatchesAreUploadedOnceAndWhileTheCommitBeforeThemRuns() throws IOException {
    List<World.Traced> requests = burst(200);

    List<World.Traced> beforeFirstCommitEnds =
        requests.stream().takeWhile(each -> each.request().verb() != Verb.READ).toList();
    assertThat(count(beforeFirstCommitEnds, Verb.PUT, "/volt-")).isGreaterThan(2);
    assertThat(count(requests, Verb.PUT, "/volt-"))
        .isEqualTo(world.table("orders").latest().files().size() - 1)
        .isLessThan(12);
  }

  /** The table's requests for 24 batches that arrive within a few milliseconds. */
  private List<World.Traced> burst(int rowsEach) throws IOException {
    TableHistory table = world.table("orders");
    Lake lake = start().lake();
    Lake.await(submit(lake, "orders", 1));
    world.scheduler.pass(1000);
    List<World.Traced> requests =
        requestsDuring(
            () -> {
              List<CompletableFuture<Receipt>> answers = new ArrayList<>();
              for (int batch = 0; batch < 24; batch++) {
                answers.add(submit(lake, "orders", rowsEach));
                world.scheduler.pass(batch == 0 ? 5 : 0);
              }
              for (CompletableFuture<Receipt> answer : answers) {
                Lake.await(answer);
              }
            });
    assertThat(table.latest().rows()).hasSize(1 + 24 * rowsEach);
    return requests.stream().filter(each -> each.request().key().startsWith("orders/")).toList();
  }

  private static long count(List<World.Traced> requests, Verb verb, String part) {
    return requests.stream()
        .map(World.Traced::request)
        .filter(request -> request.verb() == verb && request.key().contains(part))
        .count();
  }
}
