package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.sink.config.Settings;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Base64;

/** Reads one field into a column of any type. For one thread. */
final class ValueParser {
  private final TimestampParser timestamps;
  private final boolean hex;
  private final CharsetDecoder utf8 = UTF_8.newDecoder();
  private final CharBuffer discarded = CharBuffer.allocate(512);

  ValueParser(Settings settings) {
    timestamps = new TimestampParser(settings);
    hex = settings.get(TextSettings.BINARY_ENCODING) == TextSettings.BinaryEncoding.HEX;
  }

  /** A failure's message is a predicate, such as "is not a number". */
  void add(Fields fields, int field, ColumnType type, ColumnBuilder column, long exportMicros)
      throws BadRecord {
    byte[] text = fields.bytes();
    int from = fields.start(field);
    int to = fields.end(field);
    if (isNull(text, from, to)) {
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
        case DATE -> column.addLong(epochDay(new String(text, from, to - from, UTF_8)));
        case BOOLEAN -> column.addBoolean(isTrue(new String(text, from, to - from, UTF_8)));
        case VARCHAR -> addText(text, from, to, column);
        case VARBINARY -> {
          byte[] bytes = hex ? fromHex(text, from, to) : fromBase64(text, from, to);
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
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new BadRecord("is neither true nor false");
    }
    return text.equalsIgnoreCase("true");
  }

  private static boolean isNull(byte[] text, int from, int to) {
    return to - from == 4
        && text[from] == 'N'
        && text[from + 1] == 'U'
        && text[from + 2] == 'L'
        && text[from + 3] == 'L';
  }

  private void addText(byte[] text, int from, int to, ColumnBuilder column) throws BadRecord {
    int allBits = 0;
    for (int at = from; at < to; at++) {
      allBits |= text[at];
    }
    if (allBits < 0) {
      ByteBuffer rest = ByteBuffer.wrap(text, from, to - from);
      utf8.reset();
      while (rest.hasRemaining()) {
        if (utf8.decode(rest, discarded.clear(), true).isError()) {
          throw new BadRecord("is not UTF-8; for a file in another encoding set import.encoding");
        }
      }
    }
    column.addBytes(text, from, to - from);
  }

  private static byte[] fromHex(byte[] text, int from, int to) throws BadRecord {
    byte[] bytes = new byte[(to - from) / 2];
    boolean valid = (to - from) % 2 == 0;
    for (int index = 0; valid && index < bytes.length; index++) {
      int high = Character.digit(text[from + 2 * index], 16);
      int low = Character.digit(text[from + 2 * index + 1], 16);
      valid = (high | low) >= 0;
      bytes[index] = (byte) (high << 4 | low);
    }
    if (!valid) {
      throw new BadRecord("is not hex; if the exporter writes base64, set export.binaryencoding");
    }
    return bytes;
  }

  private static byte[] fromBase64(byte[] text, int from, int to) throws BadRecord {
    String problem = "is not base64; if the exporter writes hex, set export.binaryencoding";
    if ((to - from) % 4 != 0) {
      throw new BadRecord(problem);
    }
    try {
      return Base64.getDecoder().decode(Arrays.copyOfRange(text, from, to));
    } catch (IllegalArgumentException e) {
      throw new BadRecord(problem);
    }
  }
}
