package io.voltlake.sink.mirror;

import com.google.common.base.Utf8;
import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.columns.ColumnSettings;
import io.voltlake.sink.columns.Hasher;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.config.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a VoltDB table in pages that are small enough, and far enough apart, not to disturb it. */
final class Pager {
  private static final int FIRST_ROWS = 16;
  private static final int MOST_ROWS = 32_768;
  private static final long PAGE_BYTES = 1 << 20;
  private static final int PAGES_A_SECOND = 10;

  private final Database database;
  private final String table;
  private final MirroredTable source;
  private final int rate;
  private final Set<String> hashed;
  private final Optional<Hasher> hasher;
  private @Nullable Block after;
  private int pageRows = FIRST_ROWS;
  private boolean ended;

  /** {@code bookmark} is empty to start at the beginning. */
  Pager(Database database, String table, MirroredTable source, Settings settings, byte[] bookmark)
      throws IOException {
    this.database = database;
    this.table = table;
    this.source = source;
    this.rate = settings.get(MirrorSettings.SYNC_RATE);
    this.hashed = ColumnSettings.names(settings, ColumnSettings.HASH);
    this.hasher = Hasher.of(settings).filter(any -> !hashed.isEmpty());
    if (bookmark.length > 0) {
      ByteBuffer in =
          ByteBuffer.wrap(hasher.isPresent() ? hasher.get().decrypt(bookmark) : bookmark);
      after = key(column -> ColumnVector.read(column.type(), 1, in));
    }
  }

  /** The next page, which has no rows at the end of the table. */
  Block next() throws IOException {
    // A page that fails may have been too large, so the next try starts small.
    int rows = pageRows;
    pageRows = FIRST_ROWS;
    Block page =
        ended
            ? new BlockBuilder(source.read()).build()
            : database.page(table, source.read(), source.order(), after, rows);
    if (page.rows() > 0) {
      moveOn(page, page.rows() < rows);
      long fitting = Math.min(4L * rows, PAGE_BYTES * page.rows() / page.sizeInBytes());
      pageRows =
          (int)
              Math.max(
                  1,
                  Math.min(
                      fitting, rate == 0 ? MOST_ROWS : Math.min(MOST_ROWS, rate / PAGES_A_SECOND)));
    }
    return hasher.isPresent() ? hasher.get().hash(page, hashed) : page;
  }

  /** Goes to the last key that a query can name. The rows after it are harmlessly read again. */
  private void moveOn(Block page, boolean isLast) throws Refusal {
    for (int row = page.rows() - 1; row >= 0; row--) {
      BitSet only = new BitSet();
      only.set(row);
      Block one = page.select(only);
      if (source.order().stream()
          .allMatch(name -> canBeSent(one.column(one.schema().positionOf(name))))) {
        after = key(column -> one.column(one.schema().positionOf(column.name())));
        return;
      }
    }
    if (!isLast) {
      throw MirroredTable.refusal(
          table,
          "a whole page of its keys is not valid UTF-8, so no query can ask for the next. Correct those keys.");
    }
    ended = true;
  }

  /** VoltDB takes the argument \N for null, and stores bytes that no string can carry. */
  private static boolean canBeSent(ColumnVector value) {
    return value.type() != ColumnType.VARCHAR
        || value.isNull(0)
        || (Utf8.isWellFormed(value.getBytes(0)) && !value.getString(0).equals("\\N"));
  }

  private Block key(Function<Column, ColumnVector> values) {
    List<Column> columns =
        source.order().stream()
            .map(name -> source.read().column(source.read().positionOf(name)))
            .toList();
    return new Block(new Schema(columns), 1, columns.stream().map(values).toList());
  }

  /** How long after the start of a page the next may start. */
  Duration pauseAfter(Block page) {
    return rate == 0 ? Duration.ZERO : Duration.ofSeconds(page.rows()).dividedBy(rate);
  }

  /** Where the next page starts, for a pager that goes on after a crash. */
  byte[] bookmark() {
    if (after == null) {
      return new byte[0];
    }
    byte[] bytes = new byte[Math.toIntExact(after.sizeInBytes())];
    ByteBuffer out = ByteBuffer.wrap(bytes);
    for (int position = 0; position < after.schema().size(); position++) {
      out.put(after.column(position).encoded());
    }
    // It holds a key in clear, and is stored in the lake.
    return hasher.isPresent() ? hasher.get().encrypt(bytes) : bytes;
  }
}
