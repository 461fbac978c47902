package io.voltlake.sink.privacy;

import static io.voltlake.sink.lake.TestLake.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.connector.row.Block;
import io.voltlake.sink.columns.ColumnLists;
import io.voltlake.sink.columns.HashRecord;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.Compaction;
import io.voltlake.sink.text.BadRecord;
import io.voltlake.sink.text.Ddl;
import io.voltlake.sink.text.Relation;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hashed and excluded columns. */
class HashTest extends Cards {
  private Lake hashing(String columns) throws IOException {
    return lakes
        .set("hash.key", KEY)
        .set("stream.orders.columns.hash", columns)
        .set("compression", "none")
        .guest();
  }

  @Test
  void storesTheHashOfEachTypesDocumentedText() throws Exception {
    Rows rows =
        new Rows(
            "a TINYINT",
            "b BIGINT",
            "c FLOAT",
            "d DECIMAL",
            "e TIMESTAMP",
            "f DATE",
            "g BOOLEAN",
            "h VARCHAR",
            "i VARBINARY",
            "j VARCHAR");
    rows.add(
        1,
        -7,
        42L,
        2e23,
        new BigDecimal("1.50"),
        Instant.parse("2026-03-01T09:30:00.000999Z"),
        LocalDate.of(2024, 2, 29),
        true,
        "Zoë",
        new byte[] {10, -1},
        null);

    send(hashing("A, b,c,d,e,f,g,h,i,j"), rows.build());

    assertThat(Stream.of("a b c d e f g h i".split(" ")).map(name -> lakes.column(name).get(0)))
        .containsExactlyElementsOf(
            Stream.of(
                    "-7",
                    "42",
                    "200000000000000000000000",
                    "1.5",
                    "2026-03-01T09:30:00.000Z",
                    "2024-02-29",
                    "true",
                    "Zoë",
                    "0aff")
                .map(Cards::hmac)
                .toList());
    assertThat(lakes.column("j")).containsOnlyNulls();
    assertThat(lakes.table().properties()).containsEntry("voltlake.format", "2");
    assertValid(0, 0);
  }

  @Test
  void keepsTheValueOutOfFilesStatisticsAndPaths() throws Exception {
    lakes.set("partition.by", "value:pan");
    Lake lake = hashing("pan");
    send(lake, payments(1, 10));
    send(lake, payments(11, 20));

    assertThat(holding("41111111")).isEmpty();
    assertThat(holding(KEY)).isEmpty();
    assertThat(lakes.directory().resolve("pan_value=" + hmac(pan(3)))).isDirectory();
  }

  @Test
  void refusesAWriterWithAnotherKeyOrWithout() throws IOException {
    send(hashing("pan"), payments(1, 2));

    assertRefused(
        () -> send(lakes.set("hash.key", KEY + "x").owner(2), payments(3, 4)),
        Refusal.Reason.INCOMPATIBLE,
        "another hash.key");
    lakes.set("hash.key", "").set("stream.orders.columns.hash", "");
    assertRefused(
        () -> send(lakes.guest(), payments(3, 4)), Refusal.Reason.INCOMPATIBLE, "in clear");
    assertThat(lakes.ids()).containsExactly(1L, 2L);
  }

  @Test
  void refusesToPartitionByTheDateOfAHashedColumn() throws IOException {
    lakes.set("partition.by", "date:born");
    Block rows = new Rows("born DATE").add(1, LocalDate.EPOCH).build();

    assertRefused(
        () -> send(hashing("born"), rows), Refusal.Reason.INCOMPATIBLE, "directory names");
  }

  @ParameterizedTest
  @CsvSource({
    "columns.exclude, pann",
    "columns.hash, pna",
    "stream.orders.columns.exclude, pam",
    "stream.orders.columns.hash, card_number"
  })
  void storesNothingUnderAMistypedName(String setting, String name) throws IOException {
    Lake lake = lakes.set("hash.key", KEY).set(setting, name).guest();

    assertRefused(
        () -> send(lake, payments(1, 2)), Refusal.Reason.INCOMPATIBLE, name, "Did you mean");
    assertThat(lake.status(ORDERS)).isEmpty();
    assertThat(send(lakes.set(setting, name + "?").guest(), payments(1, 2)).stored()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stream.orders.columns.exclude", "stream.orders.columns.hash"})
  void goesOnWhenTheColumnIsDropped(String setting) throws IOException {
    send(lakes.set("hash.key", KEY).set(setting, "pan").guest(), payments(1, 2));

    assertThat(
            send(lakes.guest(), new Rows("id BIGINT", "pin BIGINT").add(3, 3, 3).build()).stored())
        .isOne();
  }

  @Test
  void refusesToLeaveOutAKeyOrToHashWithoutAKey() {
    assertThatThrownBy(
            lakes.set("stream.orders.view.key", "id").set("columns.exclude", "id")::guest)
        .hasMessageContaining("part of the key");
    assertThatThrownBy(lakes.set("columns.exclude", "").set("columns.hash", "pan")::guest)
        .hasMessageContaining("needs hash.key");
  }

  @Test
  void findsATypoOrAnExcludedPrimaryKeyInTheDdl() {
    List<Relation> ddl =
        Ddl.parse(
                "CREATE TABLE orders EXPORT TO TARGET lake (id BIGINT NOT NULL, pan VARCHAR(20), PRIMARY KEY (id));")
            .relations();

    ColumnLists.check(new Settings(Map.of("columns.exclude", "pan, later?")), ddl);
    assertThatThrownBy(
            () -> ColumnLists.check(new Settings(Map.of("columns.exclude", "pann, id")), ddl))
        .hasMessageContainingAll("Did you mean pan?", "leaves out id");
  }

  @ParameterizedTest
  @ValueSource(strings = {"date", "value:pan"})
  void rewritesOldValuesOnceEvenIfTheyLookLikeHashes(String layout) throws Exception {
    String token = "ab".repeat(32);
    Lake before = lakes.set("partition.by", layout).set("compression", "none").guest();
    send(
        before,
        new Rows("id BIGINT", "pan VARCHAR")
            .add(1, 1, pan(1))
            .add(2, 2, token)
            .add(3, 3, "")
            .add(4, 4, null)
            .build());
    Lake lake = hashing("pan");
    send(lake, payments(5, 5));
    new Compaction(lake.table(ORDERS), () -> false).mergeAll();
    assertThat(new HashRecord(lake.status(ORDERS).orElseThrow().properties()).clear())
        .containsExactly("pan");

    assertThat(new Rehash(lake, ORDERS).run()).isPositive();
    assertThat(new Rehash(lake, ORDERS).run()).isZero();
    new Rehash(lake, ORDERS).purge();

    assertThat(lakes.column("pan"))
        .containsExactly(hmac(pan(1)), hmac(token), hmac(""), null, hmac(pan(5)));
    assertThat(holding("41111111")).isEmpty();
    assertThat(holding(token)).isEmpty();
    assertValid(0, 0);
  }

  @Test
  void waitsForTheRewriteOfAColumnThatCannotHoldAHash() throws Exception {
    send(lakes.guest(), payments(1, 2));
    Lake lake = hashing("id");
    assertRefused(
        () -> send(lake, payments(3, 3)), Refusal.Reason.INCOMPATIBLE, "voltlake hash orders");

    new Rehash(lakes.guest(), ORDERS).run();
    send(lake, payments(1, 3));

    assertThat(lakes.column("id")).containsExactly(hmac("1"), hmac("2"), hmac("3"));
    assertValid(0, 0);
  }

  @Test
  void hidesAValueWhateverQuotesItHolds() {
    assertThat(
            BadRecord.withoutValues(
                "column pan: " + BadRecord.show("4111' o'x") + " is not the exporter's form"))
        .isEqualTo("column pan: (value hidden) is not the exporter's form");
  }
}
