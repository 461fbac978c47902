package io.voltlake.sink.parquet;

import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainBinaryDictionaryValuesWriter;
import org.apache.parquet.column.values.fallback.FallbackValuesWriter;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * Turns one column of one row group into pages. It works on ranges of a vector in tight loops,
 * which is quicker than giving Parquet-MR's column writer one value at a time.
 */
final class PageEncoder {
  private static final int PAGE_BYTES = 128 << 10;
  private static final int PAGE_ROWS = 20_000;
  private static final int DICTIONARY_TRIAL_ROWS = 1000;
  private static final VarHandle BIG_ENDIAN_LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private final ColumnType type;
  private final ColumnDescriptor descriptor;
  private final ParquetProperties properties;
  private final PageWriter pages;
  private final boolean indexed;
  private final BitSet nulls = new BitSet();

  /** Text tends to repeat. For other types a dictionary costs more time than it saves bytes. */
  private @Nullable ValuesWriter dictionary;

  private ByteBuffer plain = ByteBuffer.allocate(0);
  private Statistics<?> statistics;
  private int rows;
  private int booleansInPage;

  PageEncoder(
      ColumnType type,
      ColumnDescriptor descriptor,
      ParquetProperties properties,
      PageWriter pages,
      boolean indexed) {
    this.indexed = indexed;
    this.type = type;
    this.descriptor = descriptor;
    this.properties = properties;
    this.pages = pages;
    this.dictionary = type == ColumnType.VARCHAR ? properties.newValuesWriter(descriptor) : null;
    this.statistics = Statistics.createStats(descriptor.getPrimitiveType());
  }

  /** Adds the rows {@code from} up to {@code to}; with no vector, as nulls. */
  void add(@Nullable ColumnVector values, int from, int to) throws IOException {
    if (values != null && dictionary == null && plain.capacity() == 0) {
      reserve(Math.min(2 * PAGE_BYTES, values.encodedLength())); // Spares growing it step by step.
    }
    int start = from;
    while (start < to) {
      int end = values == null ? start : values.nextNull(start, to);
      if (values != null && end > start) {
        addValues(values, start, end);
      }
      if (end < to) {
        nulls.set(rows + end - from);
      }
      start = end + 1;
    }
    rows += to - from;
    if (rows >= PAGE_ROWS || pendingBytes() >= PAGE_BYTES || neverRepeats()) {
      endPage();
    }
  }

  /**
   * Whether all values so far differ. Ending the page then makes Parquet drop the dictionary early.
   */
  private boolean neverRepeats() {
    return rows >= DICTIONARY_TRIAL_ROWS
        && dictionary instanceof FallbackValuesWriter<?, ?> trial
        && trial.initialWriter instanceof PlainBinaryDictionaryValuesWriter distinct
        && distinct.getDictionarySize() == rows;
  }

  private void addValues(ColumnVector values, int from, int to) {
    switch (type) {
      case TINYINT, SMALLINT, INTEGER, DATE -> addInts(values, from, to);
      case BIGINT, TIMESTAMP -> addLongs(values, from, to);
      case BOOLEAN -> addBooleans(values, from, to);
      case FLOAT -> addDoubles(values, from, to);
      case DECIMAL -> addDecimals(values, from, to);
      case VARCHAR, VARBINARY -> addBytes(values, from, to);
    }
  }

  private void addInts(ColumnVector values, int from, int to) {
    ByteBuffer out = reserve(Integer.BYTES * (to - from));
    int min = Integer.MAX_VALUE;
    int max = Integer.MIN_VALUE;
    for (int row = from; row < to; row++) {
      int value = (int) values.getLong(row);
      out.putInt(value);
      min = Math.min(min, value);
      max = Math.max(max, value);
    }
    statistics.updateStats(min);
    statistics.updateStats(max);
  }

  private void addLongs(ColumnVector values, int from, int to) {
    copy(values, from, to);
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = from; row < to; row++) {
      long value = values.getLong(row);

      min = Math.min(min, value);
      max = Math.max(max, value);
    }
    statistics.updateStats(min);
    statistics.updateStats(max);
  }

  /** A plain page packs eight booleans into a byte, from the lowest bit. */
  private void addBooleans(ColumnVector values, int from, int to) {
    for (int row = from; row < to; row++) {
      int bit = booleansInPage++ % Byte.SIZE;
      if (bit == 0) {
        reserve(1).put((byte) 0);
      }
      boolean value = values.getBoolean(row);
      if (value) {
        int last = plain.position() - 1;
        plain.put(last, (byte) (plain.get(last) | 1 << bit));
      }
      statistics.updateStats(value);
    }
  }

  private void addDoubles(ColumnVector values, int from, int to) {
    copy(values, from, to);
    for (int row = from; row < to; row++) {
      statistics.updateStats(values.getDouble(row));
    }
  }

  private void addDecimals(ColumnVector values, int from, int to) {
    copy(values, from, to);
    byte[] bytes = values.array();
    int min = values.offset(from);
    int max = min;
    for (int at = min, end = values.offset(to); at < end; at += type.width()) {
      if (isLessDecimal(bytes, at, min)) {
        min = at;
      } else if (isLessDecimal(bytes, max, at)) {
        max = at;
      }
    }
    statistics.updateStats(binary(bytes, min, min + type.width()));
    statistics.updateStats(binary(bytes, max, max + type.width()));
  }

  private static boolean isLessDecimal(byte[] bytes, int one, int other) {
    int high = Long.compare(longAt(bytes, one), longAt(bytes, other));
    return high < 0
        || (high == 0
            && Long.compareUnsigned(
                    longAt(bytes, one + Long.BYTES), longAt(bytes, other + Long.BYTES))
                < 0);
  }

  /** A vector of this column's width holds its values as a plain page does. Narrower ones widen. */
  private void copy(ColumnVector values, int from, int to) {
    int bytes = type.width() * (to - from);
    ByteBuffer out = reserve(bytes);
    if (values.type().width() == type.width()) {
      out.put(values.array(), values.offset(from), bytes);
    } else {
      for (int row = from; row < to; row++) {
        out.putLong(values.getLong(row));
      }
    }
  }

  private void addBytes(ColumnVector values, int from, int to) {
    byte[] bytes = values.array();
    int end = values.offset(from);
    int min = end;
    int minEnd = end + values.length(from);
    int max = min;
    int maxEnd = minEnd;
    for (int row = from; row < to; row++) {
      int start = end;
      end += values.length(row);
      if (dictionary != null) {
        dictionary.writeBytes(binary(bytes, start, end));
      } else {
        reserve(Integer.BYTES + end - start).putInt(end - start).put(bytes, start, end - start);
      }
      if (isLess(bytes, start, end, min, minEnd)) {
        min = start;
        minEnd = end;
      } else if (isLess(bytes, max, maxEnd, start, end)) {
        max = start;
        maxEnd = end;
      }
    }
    statistics.updateStats(binary(bytes, min, minEnd));
    statistics.updateStats(binary(bytes, max, maxEnd));
  }

  /** The first eight bytes mostly decide, in one comparison. */
  private static boolean isLess(byte[] bytes, int one, int oneEnd, int other, int otherEnd) {
    if (oneEnd - one >= Long.BYTES && otherEnd - other >= Long.BYTES) {
      int order = Long.compareUnsigned(longAt(bytes, one), longAt(bytes, other));
      if (order != 0) {
        return order < 0;
      }
    }
    return Arrays.compareUnsigned(bytes, one, oneEnd, bytes, other, otherEnd) < 0;
  }

  private static long longAt(byte[] bytes, int at) {
    return (long) BIG_ENDIAN_LONG.get(bytes, at);
  }

  /** "Reused" makes Parquet copy what it keeps, so that it does not pin the whole block. */
  private static Binary binary(byte[] bytes, int from, int to) {
    return Binary.fromReusedByteArray(bytes, from, to - from);
  }

  private ByteBuffer reserve(int bytes) {
    if (plain.remaining() < bytes) {
      plain =
          ByteBuffer.allocate(2 * plain.position() + bytes)
              .order(ByteOrder.LITTLE_ENDIAN)
              .put(plain.flip());
    }
    return plain;
  }

  private long pendingBytes() {
    return dictionary == null ? plain.position() : dictionary.getBufferedSize();
  }

  /** The heap that this column holds until its row group ends. */
  long bufferedBytes() {
    return pendingBytes() + pages.getMemSize();
  }

  @SuppressWarnings("deprecation") // Version 1 pages name BIT_PACKED for levels that take no bits.
  private void endPage() throws IOException {
    statistics.incrementNumNulls(nulls.cardinality());
    // The values come first: asking for them is when a dictionary decides whether it pays.
    BytesInput values = dictionary == null ? BytesInput.from(plain.flip()) : dictionary.getBytes();
    Encoding encoding = dictionary == null ? Encoding.PLAIN : dictionary.getEncoding();
    try (ValuesWriter levels = properties.newDefinitionLevelWriter(descriptor)) {
      BytesInput present = nulls.isEmpty() ? allPresent() : encodeLevels(levels);
      BytesInput page = BytesInput.concat(present, values);
      if (indexed) {
        pages.writePage(page, rows, rows, statistics, Encoding.BIT_PACKED, Encoding.RLE, encoding);
      } else {
        // Without a count of rows, Parquet-MR writes no page index.
        pages.writePage(page, rows, statistics, Encoding.BIT_PACKED, Encoding.RLE, encoding);
      }
    }
    if (encoding.usesDictionary() && dictionary != null) {
      dictionary.reset();
    } else {
      endDictionary();
    }
    plain.clear();
    nulls.clear();
    statistics = Statistics.createStats(descriptor.getPrimitiveType());
    rows = 0;
    booleansInPage = 0;
  }

  /** Definition levels as one run of ones: its length in bytes, its header, its value. */
  private BytesInput allPresent() {
    BytesInput run =
        BytesInput.concat(
            BytesInput.fromUnsignedVarInt(rows << 1), BytesInput.from(new byte[] {1}));
    return BytesInput.concat(BytesInput.fromInt((int) run.size()), run);
  }

  private BytesInput encodeLevels(ValuesWriter levels) {
    for (int row = 0; row < rows; row++) {
      levels.writeInteger(nulls.get(row) ? 0 : 1);
    }
    return levels.getBytes();
  }

  private void endDictionary() throws IOException {
    if (dictionary != null) {
      DictionaryPage page = dictionary.toDictPageAndClose();
      if (page != null) {
        pages.writeDictionaryPage(page);
      }
      dictionary.close();
      dictionary = null;
    }
  }

  /** Ends the row group's last page. */
  void finish() throws IOException {
    flush();
    endDictionary();
  }

  /** Ends the current page, which compresses it. */
  void flush() throws IOException {
    if (rows > 0) {
      endPage();
    }
  }
}
