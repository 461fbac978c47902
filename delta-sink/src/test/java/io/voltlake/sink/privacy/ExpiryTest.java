package io.voltlake.sink.privacy;

import static io.voltlake.sink.commit.Rows.SECOND;
import static io.voltlake.sink.lake.TestLake.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.voltlake.check.check.Anomaly;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.Rewind;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.TestLake;
import io.voltlake.sink.maintenance.Expiry;
import io.voltlake.sink.maintenance.Purge;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Rows that are past {@code retention.rows}. */
class ExpiryTest extends Cards {
  private static final long DAY = 86_400 * SECOND;
  private static final long NOW = System.currentTimeMillis() * 1000;

  private long expire(String retention) throws IOException {
    return Expiry.of(lakes.set("retention.rows", retention).guest().table(ORDERS), () -> false)
        .orElseThrow()
        .run();
  }

  @Test
  void dropsOldRowsForGoodAndKeepsTheAuditSharp() throws Exception {
    Lake lake = lakes.set("partition.by", "none").guest();
    Batch mixed =
        new Batch(
            ORDERS,
            List.of(payments(11, 20, NOW - 40 * DAY), payments(21, 30, NOW)),
            Map.of(),
            Batch.CAUGHT_UP);
    send(lake, payments(1, 10, NOW - 50 * DAY));
    Lake.await(lake.submit(mixed));
    assertThat(expire("60d")).isZero();
    assertThat(lakes.table().properties()).containsEntry("voltlake.format", "1");

    assertThat(expire("30d")).isEqualTo(20);

    assertThat(send(lake, payments(1, 10, NOW - 50 * DAY)).stored()).isZero();
    assertThat(Lake.await(lake.submit(mixed)).stored()).isZero();
    assertThat(send(lake, payments(31, 31, NOW)).stored()).isOne();
    assertThat(lakes.ids()).isEqualTo(TestLake.range(21, 31));
    new Purge(lake.table(ORDERS)).run();
    assertValid(0, 20);
    loseAFile();
    assertThat(audit().count(Anomaly.LOST)).isOne();
  }

  @Test
  void storesAnOldRowThatHadNeverCome() throws Exception {
    Lake lake = lakes.guest();
    Rows odd = new Rows("id BIGINT", "pan VARCHAR");
    for (long number = 1; number < 400; number += 2) {
      odd.add(number, number, pan(number));
    }
    send(lake, odd.build());
    assertThat(expire("1h")).isEqualTo(200);
    assertThat(audit().count(Anomaly.LOST)).isEqualTo(199);

    assertThat(send(lake, payments(1, 399)).stored()).isEqualTo(199);
    assertThat(expire("1h")).isEqualTo(199);
    assertValid(0, 399);
  }

  @Test
  void keepsOneRunHoweverManyDaysAndErasuresPass() throws Exception {
    Lake lake = lakes.guest();
    for (int day = 0; day < 8; day++) {
      send(lake, payments(10 * day + 1, 10 * day + 10, NOW - (100 - 3 * day) * DAY));
    }
    new Erasure(lake, ORDERS, "pan", List.of(pan(5))).carryOut("ada");
    for (int day = 0; day < 8; day++) {
      assertThat(expire((98 - 3 * day) + "d")).isEqualTo(9);
    }

    lake.table(ORDERS).refresh();
    Ledger expired =
        lake.table(ORDERS).withCommitter(committer -> committer.table().expired(committer.state()));
    assertThat(expired.partitions().get(0L)).hasSize(1);
    assertValid(8, 72);
  }

  @Test
  void settlesARewindWhoseOldRowsHaveExpired() throws Exception {
    Lake lake = lakes.guest();
    send(lake, payments(1, 20, NOW - 40 * DAY));
    send(lake, payments(11, 15, NOW));

    expire("30d");

    assertThat(lake.status(ORDERS).orElseThrow().rewinds())
        .singleElement()
        .matches(Rewind::settled);
    assertThat(send(lake, payments(16, 20, NOW)).stored()).isEqualTo(5);
    assertValid(0, 20);
  }

  @Test
  void runsByItselfInAWriter() throws IOException {
    send(lakes.set("retention.rows", "1s").owner(1), payments(1, 5));

    await().until(() -> lakes.table().count() == 0);
  }
}
