package io.voltlake.system.writer;

import static io.voltlake.system.Feed.deliver;
import static io.voltlake.system.Feed.ids;
import static io.voltlake.system.Feed.rows;
import static io.voltlake.system.Site.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Predicate;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.wire.Acknowledgement;
import io.voltlake.sink.storage.DiskStore;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** The ways in which other Delta writers have lost, doubled or hidden rows. */
class CommitsIT extends OneDaemon {
  private static final List<Column> NOTE = List.of(new Column("note", ColumnType.VARCHAR));

  @Test
  void commitsALoneRowBeforeItAcknowledgesIt() {
    long version = deliver(daemon, "LONE", rows(1, 1)).version();
    assertThat(site.table("lone").location().asOf(version).longs("id")).containsExactly(1L);
  }

  @Test
  void writesCheckpointsPastTheTenthAndTheHundredthCommit() throws IOException {
    long id = 0;
    for (int mark : new int[] {10, 100}) {
      while (id <= mark + 10) {
        id++;
        deliver(daemon, "BUSY", rows(id, id));
      }
      patiently().until(() -> lastCheckpoint("busy") >= mark);
    }
    // With the first entry gone, a reader can only start from a checkpoint.
    site.objects("busy").delete(RawLog.key(0, "json"));
    assertThat(site.ids("busy")).isEqualTo(ids(1, id));
  }

  /** Three tables go through one kill, because a start costs seconds. */
  @Test
  void carriesOnByItselfAfterKill9() throws IOException {
    deliver(daemon, "OVERLAP", rows(1, 5));
    long widened = commitUntilCheckpoint("widened") + 1;
    deliver(
        daemon,
        "WIDENED",
        rows(widened, widened, NOTE, (row, id) -> row.column(7).addString("new")));
    long torn = commitUntilCheckpoint("torn");

    daemon.kill();
    tearCheckpoint("torn");
    daemon.start();

    Acknowledgement overlap = deliver(daemon, "OVERLAP", rows(3, 8));
    assertThat(overlap.stored()).isEqualTo(3);
    assertThat(site.ids("overlap")).isEqualTo(ids(1, 8));

    deliver(daemon, "WIDENED", rows(widened + 1, widened + 1));
    assertThat(site.table("widened").rows())
        .hasSize((int) widened + 1)
        .filteredOn(row -> "new".equals(row.get("note")))
        .hasSize(1);

    assertThat(deliver(daemon, "TORN", rows(1, torn + 1)).stored()).isEqualTo(1);
    patiently().ignoreExceptions().until(() -> site.ids("torn").equals(ids(1, torn + 1)));
  }

  @Test
  void keepsInfinityAndNanReadableAndFindable() {
    double[] values = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 1.5};
    List<Column> price = List.of(new Column("price", ColumnType.FLOAT));
    deliver(
        daemon,
        "PRICES",
        rows(1, 4, price, (row, id) -> row.column(7).addDouble(values[(int) id - 1])));
    DeltaTable table = site.table("prices");
    assertThat(table.files())
        .allSatisfy(
            file ->
                assertThat(
                        RawLog.JSON
                            .readTree(file.statistics().orElseThrow())
                            .path("numRecords")
                            .asInt())
                    .isEqualTo(4));
    assertThat(table.rows().stream().map(row -> row.get("price")))
        .containsExactly(Arrays.stream(values).boxed().toArray());
    assertThat(table.rows(where("price", ">", Literal.ofDouble(1e300))))
        .anyMatch(row -> Objects.equals(row.get("id"), 2L));
  }

  @Test
  void findsARowByItsExactMicrosecond() {
    long micros = 1_750_000_000_123_456L;
    List<Column> time = List.of(new Column("at", ColumnType.TIMESTAMP));
    deliver(daemon, "TIMES", rows(1, 1, time, (row, id) -> row.column(7).addLong(micros)));
    assertThat(site.table("times").rows(where("at", "=", Literal.ofTimestamp(micros)))).hasSize(1);
  }

  @Test
  void readsOddPartitionValuesBackTheSame() {
    List<String> values =
        Arrays.asList(null, "", "a/b", "100%", "%2F", "12:30", "a b", "..", "é+日");
    Block block =
        rows(
            1,
            values.size(),
            List.of(new Column("region", ColumnType.VARCHAR)),
            (row, id) -> {
              if (id == 1) {
                row.column(7).addNull();
              } else {
                row.column(7).addString(values.get((int) id - 1));
              }
            });
    deliver(daemon, "REGIONS", block);
    assertThat(deliver(daemon, "REGIONS", block).repeats()).isEqualTo(values.size());
    List<Map<String, Object>> rows = site.table("regions").rows();
    assertThat(rows.stream().map(row -> row.get("region")))
        .containsExactlyInAnyOrderElementsOf(values);
    assertThat(rows)
        .filteredOn(row -> !"".equals(row.get("region")))
        .allSatisfy(row -> assertThat(row.get("region_value")).isEqualTo(row.get("region")));
  }

  private static Predicate where(String column, String operator, Literal value) {
    return new Predicate(operator, new io.delta.kernel.expressions.Column(column), value);
  }

  /** Returns the last id. */
  private static long commitUntilCheckpoint(String table) {
    AtomicLong id = new AtomicLong();
    patiently()
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              deliver(daemon, table, rows(id.incrementAndGet(), id.get()));
              return lastCheckpoint(table) >= 0;
            });
    return id.get();
  }

  /** Leaves what a death in mid-checkpoint would: its bytes under a hidden name, and no pointer. */
  private static void tearCheckpoint(String table) throws IOException {
    ObjectStore objects = site.objects(table);
    String key = RawLog.key(lastCheckpoint(table), "checkpoint.parquet");
    byte[] whole = objects.read(key).orElseThrow();
    objects.put(
        "_delta_log/." + UUID.randomUUID() + DiskStore.PARTIAL_SUFFIX,
        Arrays.copyOf(whole, whole.length / 2));
    objects.delete(key);
    objects.delete("_delta_log/_last_checkpoint");
  }

  private static long lastCheckpoint(String table) throws IOException {
    Optional<byte[]> pointer = site.objects(table).read("_delta_log/_last_checkpoint");
    return pointer.isEmpty() ? -1 : RawLog.JSON.readTree(pointer.get()).path("version").asLong();
  }
}
