package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.sink.config.Settings;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Reads TIMESTAMP values. It undoes the exporter's zone with {@link TimeZone}, as the exporter
 * applies it, because java.time has other offsets before 1900. For one thread.
 */
final class TimestampParser {
  static final String EXPORTER_PATTERN = "yyyy-MM-dd HH:mm:ss.SSS";
  private static final long DAY_MILLIS = 86_400_000;
  private static final int FRACTION_AT = 20;
  private static final int MICRO_DIGITS = 6;
  private static final int LAST_JULIAN_YEAR = 1582;

  private final TimeZone zone;
  private final boolean utc;
  private final TextSettings.RepeatedHour repeatedHour;
  private final String pattern;
  private final boolean patternHasZone;
  private final @Nullable SimpleDateFormat custom;

  TimestampParser(Settings settings) {
    zone = settings.get(TextSettings.TIME_ZONE);
    utc = zone.hasSameRules(TimeZone.getTimeZone(ZoneOffset.UTC));
    repeatedHour = settings.get(TextSettings.REPEATED_HOUR);
    pattern = settings.get(TextSettings.TIMESTAMP_FORMAT);
    patternHasZone = pattern.replaceAll("'[^']*'", "").matches(".*[zZX].*");
    custom = pattern.equals(EXPORTER_PATTERN) ? null : strict(pattern);
  }

  static String checkedPattern(String pattern) {
    return strict(pattern).toPattern();
  }

  private static SimpleDateFormat strict(String pattern) {
    SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.US);
    format.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
    format.setLenient(false);
    return format;
  }

  /** Microseconds since 1970, UTC. */
  long parse(byte[] text, int from, int to, long exportMicros) throws BadRecord {
    long local = custom == null ? exporterForm(text, from, to) : customForm(custom, text, from, to);
    return utc || patternHasZone
        ? local
        : local - 1000L * offsetMillis(Math.floorDiv(local, 1000), exportMicros / 1000);
  }

  /** The year has four digits, or up to six after 9999, so places count from its last four. */
  private long exporterForm(byte[] text, int from, int to) throws BadRecord {
    int at = from;
    while (at < from + 2 && at + 4 < to && text[at + 4] != '-') {
      at++;
    }
    int places = to - at - FRACTION_AT;
    if (places < 3 || places > MICRO_DIGITS || !punctuated(text, at)) {
      throw malformed();
    }
    long micros = number(text, at + FRACTION_AT, places, 999_999);
    for (int place = places; place < MICRO_DIGITS; place++) {
      micros *= 10;
    }
    long seconds =
        3600L * number(text, at + 11, 2, 23)
            + 60L * number(text, at + 14, 2, 59)
            + number(text, at + 17, 2, 59);
    try {
      long day =
          epochDay(
              number(text, from, at + 4 - from, 999_999),
              number(text, at + 5, 2, 12),
              number(text, at + 8, 2, 31));
      return Math.addExact(
          Math.multiplyExact(day, DAY_MILLIS * 1000), seconds * 1_000_000 + micros);
    } catch (DateTimeException | IllegalArgumentException | ArithmeticException e) {
      throw malformed();
    }
  }

  /** Before October 1582 the exporter writes Julian dates, which java.time does not know. */
  private static long epochDay(int year, int month, int day) {
    if (year > LAST_JULIAN_YEAR) {
      return LocalDate.of(year, month, day).toEpochDay();
    }
    Calendar date =
        new Calendar.Builder()
            .setCalendarType("gregory")
            .setLenient(false)
            .setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC))
            .setDate(year, month - 1, day)
            .build();
    return date.getTimeInMillis() / DAY_MILLIS;
  }

  private static boolean punctuated(byte[] text, int at) {
    return text[at + 4] == '-'
        && text[at + 7] == '-'
        && (text[at + 10] == ' ' || text[at + 10] == 'T')
        && text[at + 13] == ':'
        && text[at + 16] == ':'
        && text[at + 19] == '.';
  }

  private int number(byte[] text, int at, int length, int max) throws BadRecord {
    long value = NumberParser.digits(text, at, at + length);
    if (value < 0 || value > max) {
      throw malformed();
    }
    return (int) value;
  }

  @SuppressWarnings("JavaUtilDate") // The pattern language is the exporter's.
  private long customForm(SimpleDateFormat format, byte[] text, int from, int to) throws BadRecord {
    String value = new String(text, from, to - from, UTF_8);
    ParsePosition position = new ParsePosition(0);
    java.util.Date date = format.parse(value, position);
    // Writing it again catches what the parser lets through, such as .5 for five milliseconds.
    if (date == null
        || position.getIndex() != value.length()
        || (!patternHasZone && !format.format(date).equalsIgnoreCase(value))) {
      throw malformed();
    }
    return date.getTime() * 1000;
  }

  private int offsetMillis(long local, long exportMillis) throws BadRecord {
    int before = zone.getOffset(local - DAY_MILLIS);
    int after = zone.getOffset(local + DAY_MILLIS);
    boolean beforeFits = zone.getOffset(local - before) == before;
    boolean afterFits = zone.getOffset(local - after) == after;
    if (!beforeFits && !afterFits) {
      throw new BadRecord("does not exist in " + zone.getID() + "; check export.timezone");
    } else if (before == after || beforeFits != afterFits) {
      return beforeFits ? before : after;
    }
    return switch (repeatedHour) {
      case EARLIER -> before;
      case LATER -> after;
      case NEAREST ->
          Math.abs(local - before - exportMillis) <= Math.abs(local - after - exportMillis)
              ? before
              : after;
      case REFUSE ->
          throw new BadRecord(
              "occurs twice in "
                  + zone.getID()
                  + ", as clocks go back. Choose one with export.repeated.hour, or export in UTC");
    };
  }

  private BadRecord malformed() {
    return new BadRecord(
        "is not a time of the form " + pattern + "; for another form set export.timestamp.format");
  }
}
