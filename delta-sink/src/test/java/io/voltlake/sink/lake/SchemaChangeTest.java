package io.voltlake.sink.lake;

import static io.voltlake.sink.lake.TestLake.STREAM;
import static io.voltlake.sink.lake.TestLake.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.maintenance.Migration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchemaChangeTest extends OnDisk {
  @Test
  void followsColumnsAddedDroppedReorderedNarrowedAndAddedBackWhileOldBlocksDrain()
      throws IOException {
    Lake lake = lakes.guest();
    send(lake, new Rows("a BIGINT", "b VARCHAR").add(1, 10, "one").build());
    send(lake, new Rows("c FLOAT", "a SMALLINT").add(2, 2.5, 20).build());
    send(lake, new Rows("a BIGINT", "b VARCHAR").add(3, Long.MAX_VALUE, "old block").build());
    send(lake, new Rows("b VARCHAR", "c FLOAT").add(4, "back", 4.5).build());

    assertThat(lakes.column("a")).containsExactly(10L, 20L, Long.MAX_VALUE, null);
    assertThat(lakes.column("b")).containsExactly("one", null, "old block", "back");
    assertThat(lakes.column("c")).containsExactly(null, 2.5, null, 4.5);
  }

  @Test
  void keepsAColumnAddedJustAfterACheckpointThroughARestart() throws IOException {
    Lake lake = lakes.set("checkpoint.interval", "3").guest();
    TestLake.sendSingly(lake, 1, 2);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> Files.exists(lakes.logFile(2, "checkpoint.parquet")));
    send(lake, new Rows("id BIGINT", "note VARCHAR").add(3, 3, "new").build());
    lake.close();
    send(lakes.guest(), new Rows("id BIGINT", "more INTEGER").add(4, 4, 44).build());

    assertThat(lakes.column("note")).containsExactly(null, null, "new", null);
    assertThat(lakes.column("more")).containsExactly(null, null, null, 44);
  }

  @Test
  void waitsOnAWiderColumnUntilTheCommandInTheErrorHasRun() throws IOException {
    Lake daemon = lakes.owner(1);
    Block old = new Rows("amount INTEGER").add(1, Integer.MAX_VALUE).add(2, (Object) null).build();
    Block wide = new Rows("amount BIGINT").add(3, Long.MAX_VALUE).build();
    send(daemon, old);
    assertRefused(
        () -> send(daemon, wide),
        Refusal.Reason.INCOMPATIBLE,
        "voltlake migrate orders --column amount --type BIGINT");
    Lake.await(daemon.submit(Batch.inOrder("others", wide)));

    new Migration(lakes.guest().table(STREAM), new Column("amount", ColumnType.BIGINT)).run();
    send(daemon, wide);

    assertThat(send(daemon, old).repeats()).isEqualTo(2);
    assertThat(lakes.column("amount"))
        .containsExactly((long) Integer.MAX_VALUE, null, Long.MAX_VALUE);
    assertThat(lakes.table().protocol()).containsExactly(1, 2);
  }

  @Test
  void keepsOldValuesAsideWhenTheNewTypeCannotHoldThem() throws IOException {
    Lake lake = lakes.guest();
    send(lake, new Rows("code VARCHAR").add(1, "x7").build());
    Migration migration = new Migration(lake.table(STREAM), new Column("code", ColumnType.INTEGER));
    assertThat(migration.run()).contains("code_varchar");
    assertThat(migration.run()).contains("nothing to do");
    send(lake, new Rows("code INTEGER").add(2, 7).build());
    send(lake, new Rows("code VARCHAR").add(3, "draining").build());

    assertThat(lakes.column("code")).containsExactly(null, 7, null);
    assertThat(lakes.column("code_varchar")).containsExactly("x7", null, "draining");
  }

  @Test
  void neverTakesAStreamsOwnColumnForOneThatWasSetAside() throws IOException {
    Lake lake = lakes.guest();
    send(lake, new Rows("amount INTEGER", "amount_bigint BIGINT").add(1, 1, 10).build());
    Block both = new Rows("amount BIGINT", "amount_bigint BIGINT").add(2, 2, 20).build();
    Block dropped = new Rows("amount BIGINT").add(3, 3).build();
    for (Block block : List.of(both, dropped)) {
      assertRefused(() -> send(lake, block), Refusal.Reason.INCOMPATIBLE, "voltlake migrate");
    }
    new Migration(lake.table(STREAM), new Column("amount", ColumnType.BIGINT)).run();
    send(lake, both);
    send(lake, dropped);
    assertThat(lakes.column("amount")).containsExactly(1L, 2L, 3L);
    assertThat(lakes.column("amount_bigint")).containsExactly(10L, 20L, null);
  }

  @Test
  void setsValuesAsideUnderAFreeNameAndKeepsOtherColumnsOutOfIt() throws IOException {
    Lake lake = lakes.guest();
    send(lake, new Rows("code VARCHAR", "code_varchar VARCHAR").add(1, "a", "own").build());
    new Migration(lake.table(STREAM), new Column("code", ColumnType.INTEGER)).run();
    send(
        lakes.guest(), new Rows("code VARCHAR", "code_varchar VARCHAR").add(2, "b", "too").build());
    assertThat(lakes.column("code_varchar")).containsExactly("own", "too");
    assertThat(lakes.column("code_varchar_2")).containsExactly("a", "b");
    assertThat(lake.table(STREAM).refresh().definition().format()).isEqualTo(2);
    assertRefused(
        () -> send(lake, new Rows("code_varchar_2 VARCHAR").add(3, "c").build()),
        Refusal.Reason.INCOMPATIBLE,
        "already uses the name code_varchar_2");
  }

  @Test
  void learnsFromTheLogThatAnEarlierReleaseSetValuesAside() throws IOException {
    try (Lake lake = lakes.guest()) {
      send(lake, new Rows("code VARCHAR").add(1, "a").build());
      new Migration(lake.table(STREAM), new Column("code", ColumnType.INTEGER)).run();
    }
    Path migration = lakes.logFile(2, "json");
    String record = "\"voltlake.aside.code.varchar\"";
    assertThat(migration).content().contains(record);
    Files.writeString(migration, Files.readString(migration).replace(record, "\"other\""));

    send(lakes.guest(), new Rows("code VARCHAR").add(2, "b").build());

    assertThat(lakes.column("code_varchar")).containsExactly("a", "b");
  }

  @Test
  void asksWhetherAnEarlierReleaseSetValuesAside() throws IOException {
    Lake lake = lakes.guest();
    send(lake, new Rows("code INTEGER", "code_varchar VARCHAR").add(1, null, "a").build());
    Block old = new Rows("code VARCHAR").add(2, "b").build();
    assertRefused(() -> send(lake, old), Refusal.Reason.INCOMPATIBLE, "--already-set-aside");
    new Migration(lake.table(STREAM), new Column("code", ColumnType.VARCHAR))
        .recordEarlierMigration();
    send(lake, old);
    assertThat(lakes.column("code_varchar")).containsExactly("a", "b");
  }

  @Test
  void keepsOldDatesApartFromThePartitionColumnThatHasTheirUsualName() throws IOException {
    Lake lake = lakes.set("partition.by", "date:born").guest();
    send(lake, new Rows("born DATE").add(1, 1).build());

    new Migration(lake.table(STREAM), new Column("born", ColumnType.TIMESTAMP)).run();
    send(lake, new Rows("born TIMESTAMP").add(2, 0L).build());

    assertThat(lakes.column("born_date_2"))
        .map(String::valueOf)
        .containsExactly("1970-01-02", "null");
    assertThat(lakes.column("born_date"))
        .map(String::valueOf)
        .containsExactly("1970-01-02", "1970-01-01");
  }

  @Test
  void refusesAColumnThatDeltaCannotName() {
    assertRefused(
        () -> send(lakes.guest(), new Rows("a=b INTEGER").add(1, 1).build()),
        Refusal.Reason.INCOMPATIBLE,
        "a=b",
        "columns.exclude");
    assertRefused(
        () -> send(lakes.guest(), new Rows("volt_export_date INTEGER").add(1, 1).build()),
        Refusal.Reason.INCOMPATIBLE,
        "volt_export_date");
  }
}
