package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.config.Settings;
import java.math.BigDecimal;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueParserTest {
  private static final Instant EXPORTED = Instant.parse("2026-11-01T06:31:00Z");

  @Property(seed = "1")
  void readsEveryLong(@ForAll long value) throws BadRecord {
    assertThat(read(ColumnType.BIGINT, Long.toString(value)).getLong(0)).isEqualTo(value);
  }

  @Property(seed = "2")
  void readsEveryDoubleToTheBit(@ForAll long bits, @ForAll @IntRange(max = 18) int places)
      throws BadRecord {
    for (String text :
        List.of(
            Double.toString(Double.longBitsToDouble(bits)),
            BigDecimal.valueOf(bits, places).toPlainString())) {
      assertThat((Object) read(ColumnType.FLOAT, text).getDouble(0))
          .isEqualTo(Double.valueOf(text));
    }
  }

  @Property(seed = "3")
  void readsEveryDecimal(
      @ForAll long high, @ForAll long low, @ForAll @IntRange(max = 12) int places)
      throws BadRecord {
    BigDecimal value = BigDecimal.valueOf(high).add(BigDecimal.valueOf(low % 1_000_000, places));

    assertThat(read(ColumnType.DECIMAL, value.toString()).getDecimal(0))
        .isEqualByComparingTo(value);
  }

  @Property(seed = "4")
  void undoesTheExportersZoneForAnyTime(
      @ForAll @LongRange(min = -62_100_000_000_000L, max = 400_000_000_000_000L) long millis)
      throws BadRecord {
    for (String zone :
        List.of(
            "UTC",
            "America/New_York",
            "Asia/Kathmandu",
            "GMT-03:30",
            "GMT+5:30",
            "GMT-0800",
            "PST",
            "EST")) {
      SimpleDateFormat exporter = new SimpleDateFormat("yyyy-MM-dd HH:mm:ss.SSS", Locale.US);
      exporter.setTimeZone(TimeZone.getTimeZone(zone));
      String text = exporter.format(millis);

      assertThat(List.of(time(text, zone, "earlier"), time(text, zone, "later")))
          .contains(Instant.ofEpochMilli(millis));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "10000-01-01 05:29:59.999, Asia/Kolkata, 9999-12-31T23:59:59.999Z",
    "1582-10-04 00:00:00.000, utc, 1582-10-14T00:00:00Z",
    "294247-01-10 04:00:54.775, GMT, +294247-01-10T04:00:54.775Z"
  })
  void readsTheEndsOfTheExportersCalendar(String text, String zone, Instant right)
      throws BadRecord {
    assertThat(time(text, zone, "refuse")).isEqualTo(right);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC+2", "+05:30", "America/NewYork"})
  void refusesAZoneThatTheExporterWouldTakeForGmt(String zone) {
    assertThatThrownBy(() -> time("2026-01-01 00:00:00.000", zone, "refuse"))
        .hasMessageContainingAll(zone, "for GMT");
  }

  @Test
  void anEmptyZoneIsGmtAsItIsForTheExporter() throws BadRecord {
    assertThat(time("2026-01-01 00:00:00.000", "", "refuse")).isEqualTo("2026-01-01T00:00:00Z");
  }

  @Test
  void readsDatesInNoZoneAndBooleans() throws BadRecord {
    Map<String, String> zoned = Map.of("export.timezone", "America/New_York");

    assertThat(read(ColumnType.DATE, "1969-12-31", zoned).getLong(0)).isEqualTo(-1);
    assertThat(read(ColumnType.BOOLEAN, "TRUE").getBoolean(0)).isTrue();
    assertThat(read(ColumnType.BOOLEAN, "false").getBoolean(0)).isFalse();
    assertThat(read(ColumnType.BOOLEAN, "NULL").isNull(0)).isTrue();
  }

  @Test
  void readsARepeatedHourOnlyAsTold() throws BadRecord {
    String twice = "2026-11-01 01:30:00.000";

    assertThat(time(twice, "America/New_York", "earlier")).isEqualTo("2026-11-01T05:30:00Z");
    assertThat(time(twice, "America/New_York", "nearest")).isEqualTo("2026-11-01T06:30:00Z");
    assertThatThrownBy(() -> time(twice, "America/New_York", "refuse"))
        .hasMessageContaining("export.repeated.hour");
    assertThatThrownBy(() -> time("2026-03-08 02:30:00.000", "America/New_York", "later"))
        .hasMessageContaining("export.timezone");
  }

  @Test
  void honoursAnotherTimestampFormatAndBase64() throws BadRecord {
    Map<String, String> options =
        Map.of(
            "export.timestamp.format",
            "dd/MM/yyyy HH:mm:ss.SSS",
            "export.binaryencoding",
            "BASE64");

    assertThat(read(ColumnType.TIMESTAMP, "02/01/1970 00:00:00.005", options).getLong(0))
        .isEqualTo(86_400_005_000L);
    assertThatThrownBy(() -> read(ColumnType.TIMESTAMP, "02/01/1970 00:00:00.5", options))
        .isInstanceOf(BadRecord.class);
    assertThat(read(ColumnType.VARBINARY, "AP8=", options).getBytes(0)).containsExactly(0, -1);
  }

  @Test
  void keepsEmptyApartFromNull() throws BadRecord {
    assertThat(read(ColumnType.VARCHAR, "").isNull(0)).isFalse();
    assertThat(read(ColumnType.VARBINARY, "").isNull(0)).isFalse();
    assertThat(read(ColumnType.VARCHAR, "NULL").isNull(0)).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "BIGINT|3.61963E+15|rounded",
        "BIGINT|9007199254740992.0|rounded",
        "BIGINT|9223372036854775808|64 bits",
        "BIGINT|18446744073709551617|64 bits",
        "BIGINT|1.5|whole number",
        "BIGINT|1,234|not a number",
        "BIGINT|''|not a number",
        "BIGINT|-|not a number",
        "TINYINT|128|does not fit",
        "FLOAT|1d|not a number",
        "FLOAT|1,5|not a number",
        "FLOAT|''|not a number",
        "FLOAT|1E999|too large",
        "DECIMAL|1.2E+20|rounded",
        "DECIMAL|0.0000000000001|does not fit",
        "DECIMAL|1E-999999999|not a number",
        "TIMESTAMP|2024-02-30 00:00:00.000|not a time",
        "TIMESTAMP|2024-02-29 12:30:45|not a time",
        "VARBINARY|AP8=|base64",
        "TIMESTAMP|294248-01-01 00:00:00.000|not a time",
        "TIMESTAMP|1582-10-10 00:00:00.000|not a time",
        "DATE|29/02/2024|not a date",
        "BOOLEAN|yes|neither",
        "VARBINARY|ABC|not hex"
      })
  void refusesWhatItCannotReadExactly(ColumnType type, String text, String cause) {
    assertThatThrownBy(() -> read(type, text))
        .isInstanceOf(BadRecord.class)
        .hasMessageContaining(cause);
  }

  private static Instant time(String text, String zone, String repeated) throws BadRecord {
    Map<String, String> options = Map.of("export.timezone", zone, "export.repeated.hour", repeated);
    return Instant.ofEpochMilli(read(ColumnType.TIMESTAMP, text, options).getLong(0) / 1000);
  }

  private static ColumnVector read(ColumnType type, String text) throws BadRecord {
    return read(type, text, Map.of());
  }

  private static ColumnVector read(ColumnType type, String text, Map<String, String> options)
      throws BadRecord {
    byte[] bytes = text.getBytes(UTF_8);
    Fields fields = new Splitter(Dialect.BARE_TSV).split(bytes, 0, bytes.length);
    BlockBuilder block = new BlockBuilder(new Schema(List.of(new Column("c", type))));
    new ValueParser(new Settings(options))
        .add(fields, 0, type, block.column(0), EXPORTED.toEpochMilli() * 1000);
    block.endRow();
    return block.build().column(0);
  }
}
