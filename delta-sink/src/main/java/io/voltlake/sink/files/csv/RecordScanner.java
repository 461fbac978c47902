package io.voltlake.sink.files.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.voltlake.sink.text.BadRecord;
import io.voltlake.sink.text.Dialect;
import io.voltlake.sink.text.Fields;
import io.voltlake.sink.text.Splitter;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Cuts text into records in bounded memory, and knows the line on which each starts. */
final class RecordScanner {
  /** How a record ends. */
  enum Ending {
    PLAIN,
    CRLF,
    CR,
    /** The file ends first. */
    NONE,
    /** The file ends within quotes. */
    OPEN_QUOTE
  }

  /** VoltDB's largest row is 2 MB, and hex doubles that. */
  private static final int MAX_RECORD_BYTES = 8 << 20;

  private static final int MAX_MARK_BYTES = 3;
  private static final int SAMPLE_BYTES = 16 << 10;

  private final InputStream in;
  private byte[] buffer;
  private int limit;
  private boolean exhausted;
  private int start;
  private int end;
  private int next;
  private long line = 1;
  private Ending ending = Ending.PLAIN;

  RecordScanner(InputStream in, long expectedBytes) {
    this.in = in;
    this.buffer = new byte[(int) Math.min(expectedBytes + 64, 256 << 10)];
  }

  /** The start of the text, a character for each byte. Call it before the first record. */
  String sample() throws IOException, BadFile {
    while (!exhausted && limit < SAMPLE_BYTES) {
      fill();
    }
    return new String(buffer, 0, Math.min(limit, SAMPLE_BYTES), ISO_8859_1);
  }

  boolean advance(Dialect dialect) throws IOException, BadFile {
    for (int at = start; at < next; at++) {
      line += buffer[at] == '\n' || (at == end && ending == Ending.CR) ? 1 : 0;
    }
    start = next;
    return extend(dialect);
  }

  /** Adds what follows, up to the next line end, to this record. False at the end of the text. */
  boolean extend(Dialect dialect) throws IOException, BadFile {
    int found = lineEnd(dialect);
    while (!exhausted && (found < 0 || found >= limit - 1)) {
      fill();
      found = lineEnd(dialect);
    }
    if (next == limit) {
      return false;
    }
    end = found < 0 ? limit : found;
    if (end == limit) {
      ending = found < 0 ? Ending.OPEN_QUOTE : Ending.NONE;
    } else if (buffer[end] != '\r'
        || (dialect.lineEnd() == '\r' && dialect.quote() == Dialect.NONE)) {
      ending = Ending.PLAIN;
    } else {
      ending = end + 1 < limit && buffer[end + 1] == '\n' ? Ending.CRLF : Ending.CR;
    }
    int width = Math.max(1, Dialect.widthAt(buffer, end, limit, dialect.lineEnd()));
    next = Math.min(limit, end + (ending == Ending.CRLF ? 2 : width));
    return true;
  }

  /** Whether there is another line, and it has no separator. */
  boolean nextLineIsOneField(Dialect dialect) throws IOException, BadFile {
    for (int offset = 0; ; offset++) {
      while (next + offset + MAX_MARK_BYTES > limit && !exhausted) {
        fill();
      }
      if (next + offset == limit) {
        return offset > 0;
      } else if (Dialect.widthAt(buffer, next + offset, limit, dialect.lineEnd()) > 0) {
        return true;
      } else if (Dialect.widthAt(buffer, next + offset, limit, dialect.separator()) > 0) {
        return false;
      }
    }
  }

  int count(char wanted) {
    int count = 0;
    for (int at = start; at < end; at++) {
      count += Dialect.widthAt(buffer, at, end, wanted) > 0 ? 1 : 0;
    }
    return count;
  }

  Fields split(Splitter splitter) throws BadRecord {
    return splitter.split(buffer, start, end);
  }

  /** The record, a character for each byte. */
  String raw() {
    return new String(buffer, start, end - start, ISO_8859_1);
  }

  boolean endsWith(char last) {
    return end > start && buffer[end - 1] == last;
  }

  int length() {
    return end - start;
  }

  long line() {
    return line;
  }

  Ending ending() {
    return ending;
  }

  private int lineEnd(Dialect dialect) {
    return dialect.recordEnd(buffer, next, limit);
  }

  private void fill() throws IOException, BadFile {
    System.arraycopy(buffer, start, buffer, 0, limit - start);
    limit -= start;
    end -= start;
    next -= start;
    start = 0;
    if (limit >= MAX_RECORD_BYTES) {
      throw new BadFile(line, "the row is longer than 8 MB; is a quote never closed?");
    } else if (limit == buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * limit);
    }
    limit += in.readNBytes(buffer, limit, buffer.length - limit);
    exhausted = limit < buffer.length;
  }
}
