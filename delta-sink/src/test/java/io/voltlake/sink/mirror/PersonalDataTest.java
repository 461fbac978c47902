package io.voltlake.sink.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.lake.TestLake;
import io.voltlake.sink.maintenance.Expiry;
import io.voltlake.sink.privacy.Erasure;
import io.voltlake.sink.privacy.Rehash;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hashing, erasure and expiry, as a mirror meets them. */
class PersonalDataTest {
  private static final String KEY = "0123456789abcdef0123456789abcdef";
  private static final String ORDERS = TestLake.STREAM;

  @TempDir Path root;
  private MirrorRig rig;

  @AfterEach
  void stop() throws IOException {
    rig.close();
  }

  private void upsert(long first, long last) {
    for (long id = first; id <= last; id++) {
      rig.volt.upsert(id, id);
    }
  }

  private void steps(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      rig.step();
    }
  }

  private void assertHashedIds(long first, long last) {
    HashFunction hmac = Hashing.hmacSha256(KEY.getBytes(UTF_8));
    assertThat(rig.table().rows().stream().map(row -> row.get("id")))
        .containsExactlyInAnyOrderElementsOf(
            TestLake.range(first, last).stream()
                .map(id -> hmac.hashString(id.toString(), UTF_8).toString())
                .toList());
    assertThat(rig.status().inStep()).isTrue();
  }

  private long expire() throws IOException {
    return Expiry.of(rig.lakes.set("retention.rows", "1s").guest().table(ORDERS), () -> false)
        .orElseThrow()
        .run();
  }

  @Test
  void hashesSyncedRowsLikeExportedOnes() throws IOException {
    rig = new MirrorRig(root, true, false);
    rig.lakes.set("hash.key", KEY).set("columns.hash", "id");
    rig.start();
    TestLake.range(1, 50).forEach(id -> rig.volt.load(id, id));
    steps(12);

    upsert(40, 60);
    rig.volt.delete(1);
    steps(2);

    assertHashedIds(2, 60);
  }

  @Test
  void storesTheBookmarkOfASyncEncrypted() throws IOException {
    rig = new MirrorRig(root, true, false).start();
    TestLake.range(1, 50).forEach(id -> rig.volt.load(id, id));
    Schema columns = new Schema(rig.volt.of(ORDERS).orElseThrow().columns());
    MirroredTable source =
        new MirroredTable(new Layout(columns.columns(), List.of("id")), columns, List.of("id"));
    Settings settings = new Settings(Map.of("hash.key", KEY, "columns.hash", "id"));
    Pager first = new Pager(rig.volt, ORDERS, source, settings, new byte[0]);
    int read = first.next().rows();

    assertThat(HexFormat.of().formatHex(first.bookmark()))
        .doesNotContain("%02x00000000000000".formatted(read));
    assertThat(
            new Pager(rig.volt, ORDERS, source, settings, first.bookmark())
                .next()
                .column(1)
                .getLong(0))
        .isEqualTo(read + 1);
  }

  @Test
  void waitsUntilItsClearRowsAreHashed() throws IOException {
    rig = new MirrorRig(root, true, true).start();
    upsert(1, 20);
    rig.settle();
    rig.volt.delete(1);
    rig.settle();
    rig.lakes.set("hash.key", KEY).set("columns.hash", "id");
    rig.start();
    assertThatThrownBy(rig.mirror::step).hasMessageContaining("voltlake hash orders");

    new Rehash(rig.lakes.guest(), ORDERS).run();
    rig.start();
    upsert(15, 25);
    steps(2);

    assertHashedIds(2, 25);
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, false"})
  void losesErasedRowsAndStaysInStep(boolean connected, boolean vectors) throws IOException {
    rig = new MirrorRig(root, connected, vectors).start();
    upsert(1, 20);
    rig.settle();
    rig.volt.delete(4);
    rig.settle();
    upsert(21, 22);
    rig.deliver();

    Erasure erasure = new Erasure(rig.lakes.guest(), ORDERS, "id", List.of("3", "4", "21"));
    erasure.carryOut("ada");
    assertThat(erasure.purge().holding()).isEmpty();
    rig.lake.table(ORDERS + "$mirror").refresh();
    steps(3);

    assertThat(rig.status().inStep()).as(rig.status().describe()).isTrue();
    assertThat(rig.table().longs("id")).hasSize(19).contains(22L).doesNotContain(3L, 4L, 21L);
  }

  @Test
  void dropsARoundThatReadRowsBeforeTheyWereErased() throws IOException {
    rig = new MirrorRig(root, false, false).start();
    upsert(1, 2);
    rig.settle();
    upsert(3, 4);
    rig.deliver();

    // The owner hears of this only when its commit loses the race.
    new Erasure(rig.lakes.guest(), ORDERS, "id", List.of("3")).carryOut("ada");
    steps(2);

    assertThat(rig.table().longs("id")).containsExactly(1L, 2L, 4L);
  }

  @Test
  void keepsDormantRowsAndHoldsExpiryBack() throws IOException {
    rig = new MirrorRig(root, false, false).start();
    upsert(1, 10);
    rig.deliver();
    assertThat(expire()).isZero();
    rig.settle();
    upsert(11, 13);
    rig.deliver();

    assertThat(expire()).isEqualTo(10);
    rig.settle();
    assertThat(expire()).isEqualTo(3);
    rig.start().settle();
  }

  @Test
  void holdsExpiryBackUnderSettingsThatDoNotMentionIt() throws IOException {
    rig = new MirrorRig(root, false, false).start();
    upsert(1, 10);
    rig.settle();
    upsert(11, 13);
    rig.deliver();

    try (TestLake other = new TestLake(root).set("retention.rows", "1s")) {
      assertThat(Expiry.of(other.guest().table(ORDERS), () -> false).orElseThrow().run())
          .isEqualTo(10);
    }
    rig.lakes.set("mirror", "false");
    assertThat(expire()).isEqualTo(3);
  }

  @Test
  void isNotBuiltFromATableThatHasExpiredRows() throws IOException {
    rig = new MirrorRig(root, false, false).start();
    upsert(1, 10);
    rig.deliver();
    rig.lakes.set("mirror", "false");
    expire();
    rig.lakes.set("mirror", "true").set("retention.rows", "");

    rig.start();
    steps(2);

    assertThat(rig.status().describe()).contains("out of step", "expired");
  }
}
