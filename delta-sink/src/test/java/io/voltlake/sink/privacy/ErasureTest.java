package io.voltlake.sink.privacy;

import static io.voltlake.sink.commit.Rows.SECOND;
import static io.voltlake.sink.commit.Rows.START;
import static io.voltlake.sink.lake.TestLake.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.check.check.Anomaly;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.retract.Evidence;
import io.voltlake.sink.retract.Retraction;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Erasing one person. */
class ErasureTest extends Cards {
  private Erasure erase(String column, String... values) throws IOException {
    Erasure erasure = new Erasure(lakes.guest(), ORDERS, column, List.of(values));
    erasure.plan();
    erasure.carryOut("ada");
    return erasure;
  }

  @Test
  void keepsErasedRowsOutAndTheAuditSharp() throws Exception {
    Lake daemon = lakes.owner(1);
    send(daemon, payments(1, 30));

    assertThat(erase("PAN", pan(1), "none", pan(0)).valuesNotFound()).containsExactly(2);

    assertThat(send(daemon, payments(1, 31)).stored()).isOne();
    assertThat(send(lakes.guest(), payments(1, 31)).stored()).isZero();
    assertThat(lakes.ids()).hasSize(25).doesNotContain(1L, 10L, 30L);
    assertThat(lakes.table().properties()).containsEntry("voltlake.format", "2");
    assertValid(6, 0);
    loseAFile();
    assertThat(audit().count(Anomaly.LOST)).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"date", "value:pan"})
  void purgesEveryTraceBesideAWriter(String layout) throws Exception {
    Lake daemon =
        lakes
            .set("partition.by", layout)
            .set("compression", "none")
            .set("checkpoint.interval", "2")
            .owner(1);
    for (int number = 1; number <= 6; number++) {
      send(daemon, payments(number, number));
    }
    Erasure erasure = erase("pan", pan(3));
    Search search =
        new Search(
            new Subjects(
                "pan",
                List.of(pan(3)),
                daemon.table(ORDERS).refresh().definition(),
                Optional.empty()));
    search.through(
        daemon.table(ORDERS),
        new Subjects(
            "pan", List.of(pan(3)), daemon.table(ORDERS).refresh().definition(), Optional.empty()));
    assertThat(search.holding())
        .anyMatch(file -> file.endsWith(".json"))
        .anyMatch(file -> file.contains("volt-"))
        .anyMatch(file -> file.contains("checkpoint"));

    daemon.table(ORDERS).store().put("_voltlake/import/1885643286486494414", new byte[] {1});

    Erasure.Purged purged = erasure.purge();

    assertThat(purged.holding()).isEmpty();
    assertThat(purged.unknown()).isEmpty();
    assertThat(holding(pan(3))).isEmpty();
    assertThat(holding("ada")).isNotEmpty();
    assertThat(send(daemon, payments(1, 7)).stored()).isOne();
    assertValid(1, 0);
  }

  @Test
  void raisesTheFormatAgainAfterARestoreLoweredIt() throws Exception {
    send(lakes.guest(), payments(1, 5));
    erase("pan", pan(1));
    lakes.setPropertyAsStranger("voltlake.format", "1");

    assertThat(send(lakes.guest(), payments(1, 6)).stored()).isOne();

    assertThat(lakes.table().properties()).containsEntry("voltlake.format", "2");
  }

  @Test
  void takesValuesOfAHashedColumnInClear() throws Exception {
    send(lakes.set("hash.key", KEY).set("columns.hash", "id").guest(), payments(1, 5));

    erase("id", "004");

    assertThat(lakes.column("id")).hasSize(4).doesNotContain(hmac("4"));
    assertValid(1, 0);
  }

  @Test
  void refusesAValueOfAnotherTypeWithoutQuotingIt() throws IOException {
    send(lakes.guest(), payments(1, 5));

    assertThatThrownBy(() -> erase("id", "1", "4.11E+15"))
        .hasMessageContaining("value number 2")
        .hasMessageNotContaining("4.11");
    assertThatThrownBy(() -> erase("pann", "1")).hasMessageContaining("id, pan");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void worksBeforeOrAfterARetraction(boolean eraseFirst) throws Exception {
    Lake lake = lakes.guest();
    send(lake, payments(1, 20));
    send(lake, payments(11, 15, START + 60 * SECOND));
    if (eraseFirst) {
      erase("id", "13", "20", "2");
    }
    Retraction.of(
            lake,
            ORDERS,
            () ->
                new Evidence(
                    Map.of(0L, 10L), OptionalLong.empty(), Evidence.ALWAYS, Optional.empty()))
        .carryOut();
    if (!eraseFirst) {
      erase("id", "13", "20", "2");
    }

    assertThat(send(lake, payments(1, 20)).stored()).isZero();
    assertThat(lakes.ids()).hasSize(13);
    assertThat(DeltaTable.open(root.resolve("orders_retracted")).longs("id"))
        .hasSize(8)
        .doesNotContain(13L, 20L);
    assertThat(audit().faults()).as("%s", audit()).isEmpty();
  }

  @Test
  void isNoGapWhenAnotherEngineDeletesRows() throws Exception {
    Lake lake = lakes.guest();
    send(lake, payments(1, 20));
    erase("id", "5");
    send(lake, payments(21, 21));
    String path =
        lakes.table().files().stream()
            .filter(file -> file.rows().equals(Optional.of(1L)))
            .findAny()
            .orElseThrow()
            .path();
    lakes.commitAsStranger(
        "{\"remove\":{\"path\":\"%s\",\"deletionTimestamp\":1,\"dataChange\":true}}"
            .formatted(path));

    assertThat(lake.status(ORDERS).orElseThrow().gaps()).containsExactly(new Gap(0, 21, 21, 1));
  }

  @Test
  void emptiesTheDeadLettersThatItCanParse() throws Exception {
    Lake lake = lakes.set("compression", "none").guest();
    send(lake, payments(1, 2));
    Rows letters = new Rows("kafka_value VARBINARY", "reason VARCHAR");
    letters.add(1, ("1,2,3,4,5,1,bad," + pan(1)).getBytes(UTF_8), "because of " + pan(1));
    letters.add(2, ("1,2,3,4,5,1,bad," + pan(2)).getBytes(UTF_8), "because");
    letters.add(3, "\"never closed".getBytes(UTF_8), "because");
    Batch batch =
        new Batch("orders$dead_letters", List.of(letters.build()), Map.of(), Batch.INCOMPLETE);
    Lake.await(lake.submit(batch));

    Erasure erasure = erase("pan", pan(1));
    erasure.purge();

    assertThat(erasure.unparsedDeadLetters()).isOne();
    assertThat(Lake.await(lake.submit(batch)).stored()).isZero();
    assertThat(holding(pan(1))).isEmpty();
    assertThat(holding("bad," + pan(2))).isNotEmpty();
  }
}
