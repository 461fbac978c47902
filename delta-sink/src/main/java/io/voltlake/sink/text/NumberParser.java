package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberInput;
import com.google.common.base.CharMatcher;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * Reads numbers exactly or not at all. Integers and decimals as the exporter spells them have a
 * fast path, which allocates nothing; any other spelling goes to BigDecimal.
 */
final class NumberParser {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d{1,400}(\\.\\d{0,400})?|\\.\\d{1,400})([eE][+-]?\\d{1,3})?");
  private static final CharMatcher FLOAT_CHARACTERS =
      CharMatcher.anyOf("0123456789.-+Ee").precomputed();
  private static final int LONG_DIGITS = 18;
  private static final long EXACT_IN_DOUBLE = 1L << 53;
  private static final long NOT_PLAIN = -1;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

  private NumberParser() {}

  static long integer(byte[] text, int from, int to) throws BadRecord {
    int start = afterMinus(text, from, to);
    long magnitude =
        to - start <= LONG_DIGITS + 1 && start < to ? digits(text, start, to) : NOT_PLAIN;
    if (magnitude >= 0) {
      return start == from ? magnitude : -magnitude;
    }
    String spelling = checked(text, from, to);
    BigDecimal value = new BigDecimal(spelling);
    boolean viaFloat = !spelling.matches("[+-]?\\d+");
    if (value.scale() < 0
        || (viaFloat && value.abs().compareTo(BigDecimal.valueOf(EXACT_IN_DOUBLE)) >= 0)) {
      throw rounded();
    }
    if (value.scale() == 3) {
      throw notANumber(); // In much of Europe, 1.000 is a thousand.
    }
    try {
      return value.longValueExact();
    } catch (ArithmeticException e) {
      throw new BadRecord("is not a whole number of at most 64 bits");
    }
  }

  static double floating(byte[] text, int from, int to) throws BadRecord {
    String spelling = new String(text, from, to - from, ISO_8859_1).trim();
    boolean numeric = FLOAT_CHARACTERS.matchesAllOf(spelling);
    if (!numeric && !List.of("NaN", "Infinity", "-Infinity").contains(spelling)) {
      throw notANumber();
    }
    try {
      double value = NumberInput.parseDouble(spelling, true);
      if (numeric && Double.isInfinite(value)) {
        throw new BadRecord("is too large for FLOAT");
      }
      return value;
    } catch (NumberFormatException e) {
      throw notANumber();
    }
  }

  static void addDecimal(byte[] text, int from, int to, ColumnBuilder column) throws BadRecord {
    int start = afterMinus(text, from, to);
    int point = pointIn(text, start, to);
    int places = Math.max(0, to - point - 1);
    boolean small = point > start && point - start <= LONG_DIGITS;
    long whole = small ? digits(text, start, point) : NOT_PLAIN;
    long fraction = places <= ColumnType.DECIMAL_SCALE ? digits(text, to - places, to) : NOT_PLAIN;
    if (whole < 0 || fraction < 0) {
      addUnusualDecimal(text, from, to, column);
      return;
    }
    long unit = POWERS_OF_TEN[ColumnType.DECIMAL_SCALE];
    long scaledFraction = fraction * POWERS_OF_TEN[ColumnType.DECIMAL_SCALE - places];
    long low = whole * unit + scaledFraction;
    long high =
        Math.multiplyHigh(whole, unit) + (Long.compareUnsigned(low, scaledFraction) < 0 ? 1 : 0);
    if (start == from) {
      column.addUnscaledDecimal(high, low);
    } else {
      column.addUnscaledDecimal(~high + (low == 0 ? 1 : 0), -low);
    }
  }

  private static void addUnusualDecimal(byte[] text, int from, int to, ColumnBuilder column)
      throws BadRecord {
    BigDecimal value = new BigDecimal(checked(text, from, to));
    if (value.scale() < 0) {
      throw rounded();
    }
    column.addDecimal(value);
  }

  /** The value of up to 19 digits; negative if there is anything else, or they overflow. */
  static long digits(byte[] text, int from, int to) {
    long value = 0;
    for (int at = from; at < to; at++) {
      int digit = text[at] - '0';
      if (digit < 0 || digit > 9) {
        return NOT_PLAIN;
      }
      value = value * 10 + digit;
    }
    return value;
  }

  private static int afterMinus(byte[] text, int from, int to) {
    return from < to && text[from] == '-' ? from + 1 : from;
  }

  private static int pointIn(byte[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] != '.') {
      at++;
    }
    return at;
  }

  private static String checked(byte[] text, int from, int to) throws BadRecord {
    String spelling = new String(text, from, to - from, ISO_8859_1).trim();
    if (!NUMBER.matcher(spelling).matches()) {
      throw notANumber();
    }
    return spelling;
  }

  private static BadRecord notANumber() {
    return new BadRecord(
        "is not a number as VoltDB writes one, with a decimal point, no grouping and NULL for none");
  }

  private static BadRecord rounded() {
    return new BadRecord(
        "has been rounded, probably by a spreadsheet, and its last digits are lost. Use the"
            + " exporter's original file");
  }
}
