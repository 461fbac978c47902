package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.sink.config.Settings;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;

/** Reads one field into a column of any type. For one thread. */
final class ValueParser {
  private static final byte[] NULL = "NULL".getBytes(UTF_8);

  private final TimestampParser timestamps;
  private final boolean hex;

  ValueParser(Settings settings) {
    timestamps = new TimestampParser(settings);
    hex = settings.get(TextSettings.BINARY_ENCODING) == TextSettings.BinaryEncoding.HEX;
  }

  /** A failure's message continues a sentence about the value, such as "is not a number". */
  void add(Fields fields, int field, ColumnType type, ColumnBuilder column, long exportMicros)
      throws BadRecord {
    byte[] text = fields.bytes();
    int from = fields.start(field);
    int to = fields.end(field);
    if (Arrays.equals(text, from, to, NULL, 0, NULL.length)) {
      column.addNull();
      return;
    }
    try {
      switch (type) {
        case TINYINT, SMALLINT, INTEGER, BIGINT ->
            column.addLong(NumberParser.integer(text, from, to));
        case FLOAT -> column.addDouble(NumberParser.floating(text, from, to));
        case DECIMAL -> NumberParser.addDecimal(text, from, to, column);
        case TIMESTAMP -> column.addLong(timestamps.parse(text, from, to, exportMicros));
        case DATE -> column.addLong(epochDay(fields.text(field)));
        case BOOLEAN -> column.addBoolean(isTrue(fields.text(field)));
        case VARCHAR -> addText(text, from, to, column);
        case VARBINARY -> {
          byte[] bytes = binary(fields.text(field));
          column.addBytes(bytes, 0, bytes.length);
        }
      }
    } catch (IllegalArgumentException e) {
      throw new BadRecord("does not fit " + type);
    }
  }

  private static long epochDay(String text) throws BadRecord {
    try {
      return LocalDate.parse(text).toEpochDay();
    } catch (DateTimeParseException e) {
      throw new BadRecord("is not a date such as 2024-02-29");
    }
  }

  private static boolean isTrue(String text) throws BadRecord {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw new BadRecord("is neither true nor false");
    };
  }

  private static void addText(byte[] text, int from, int to, ColumnBuilder column)
      throws BadRecord {
    if (!Utf8.isWellFormed(text, from, to - from)) {
      throw new BadRecord("is not UTF-8; for a file in another encoding set import.encoding");
    }
    column.addBytes(text, from, to - from);
  }

  private byte[] binary(String text) throws BadRecord {
    try {
      if (!hex && text.length() % 4 != 0) {
        throw new IllegalArgumentException("the exporter always pads");
      }
      return hex ? HexFormat.of().parseHex(text) : Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      throw new BadRecord(
          "is not %s; if the exporter writes %s, set export.binaryencoding"
              .formatted(hex ? "hex" : "base64", hex ? "base64" : "hex"));
    }
  }
}
