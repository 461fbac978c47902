package io.voltlake.sink.mirror;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.TableState;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Compares a mirror with its table, which is known from pages and changes.
 *
 * <p>Pages are read while the table changes, so together they show no single moment. But an
 * exported change carries the whole row. Take all changes from before the first page until after
 * the last. A key that has one ends as its last change says. A key that has none stood still all
 * that time, so its page is right, whenever it was read.
 *
 * <pre>
 * pages      a=1       b=7   c=3
 * changes        a=2  b=7        delete c   d=4
 * the table  a=2, b=7, d=4
 * </pre>
 */
final class Comparison implements Closeable {
  private final Layout layout;
  private final RowCodec codec;
  private final Sorter rows = new Sorter();

  Comparison(Layout layout) {
    this.layout = layout;
    this.codec = new RowCodec(layout);
  }

  void addPage(Block page) throws IOException {
    codec.encode(page, KeyedRow.Origin.PAGE, row -> true, rows::add);
  }

  /** False if some of the changes are not in the stream's table. */
  boolean addChanges(StreamView stream, Position from, Position to) throws IOException {
    return stream.read(from, to, layout, rows::add);
  }

  void addMirror(MirrorTable table, TableState mirror) throws IOException {
    Schema columns = layout.readableFrom(mirror.definition().schema(), Layout.OURS);
    for (DataFile file : mirror.files().values()) {
      MirrorFiles.read(
          table.handle().files(), file, table.files().marksOf(file), columns, layout, rows::add);
    }
  }

  /**
   * Counts the differences, and mends them in the edit if there is one.
   *
   * @param inStep whether the mirror had simply not applied the changes yet. They are then ordinary
   *     progress, and do not count as repairs
   */
  Repairs finish(boolean inStep, @Nullable Edit edit) throws IOException {
    long added = 0;
    long changed = 0;
    long removed = 0;
    for (KeyGroups key = new KeyGroups(rows.sorted()); key.advance(); ) {
      KeyedRow right = key.changes().isEmpty() ? key.paged() : key.afterChanges();
      KeyedRow mirrored = key.mirrored();
      boolean same =
          right == null ? mirrored == null : mirrored != null && mirrored.hasValuesOf(right);
      if (!same && (!inStep || key.changes().isEmpty())) {
        added += mirrored == null ? 1 : 0;
        removed += right == null ? 1 : 0;
        changed += mirrored != null && right != null ? 1 : 0;
      }
      if (edit != null && (!same || edit.startsEmpty())) {
        edit.seek(key.any());
        edit.put(right);
      }
    }
    return new Repairs(added, changed, removed);
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
