package io.voltlake.check.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.voltdb.types.TimestampType;

/** Comparing VoltDB's clear values with a table's hashes. */
class HashesTest {
  private static final String KEY = "0123456789abcdef".repeat(2);
  private static final Map<String, String> TABLE =
      Map.of(
          "voltlake.hashed.pan",
          "bigint",
          "voltlake.hash.key",
          hmac("voltlake.hash.key").substring(0, 16));

  private static String hmac(String text) {
    return Hashing.hmacSha256(KEY.getBytes(UTF_8)).hashString(text, UTF_8).toString();
  }

  @Test
  void matchesAValueOfEachTypeWithTheHashOfItsDocumentedText() {
    RowFormat lake = new RowFormat(List.of("id"), List.of("pan"), false, Hashes.NONE);
    RowFormat volt = lake.with(Hashes.of(TABLE, KEY));
    Map<Object, String> texts =
        Map.of(
            (byte) -7,
            "-7",
            2e23,
            "200000000000000000000000",
            new BigDecimal("1.500000000000"),
            "1.5",
            new TimestampType(1_772_357_400_000_999L),
            "2026-03-01T09:30:00.000Z",
            LocalDate.of(2024, 2, 29),
            "2024-02-29",
            true,
            "true",
            "Zoë",
            "Zoë",
            new byte[] {10, -1},
            "0aff");

    texts.forEach(
        (value, text) -> {
          VoltRow row = volt.voltRow(new Object[] {1L, value});
          assertThat(row.matches(lake.voltRow(new Object[] {1L, hmac(text)}).values()))
              .as(text)
              .isTrue();
          assertThat(row.matches(lake.voltRow(new Object[] {1L, hmac("other")}).values()))
              .as(text)
              .isFalse();
        });
  }

  @Test
  void needsTheKeyThatTheTableWasWrittenWith() {
    assertThat(Hashes.of(TABLE, "").incomparable()).containsExactly("pan");
    assertThatThrownBy(() -> Hashes.of(TABLE, KEY + "x")).hasMessageContaining("another key");
  }
}
