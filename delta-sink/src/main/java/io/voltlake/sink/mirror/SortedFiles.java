package io.voltlake.sink.mirror;

import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.table.TableHandle;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/** Writes sorted rows as a row of files that do not overlap, each with its index. */
final class SortedFiles implements Closeable {
  private static final int BLOCK_ROWS = 4096;
  private static final int BLOCK_BYTES = 1 << 20;

  /** A file that is not yet committed. */
  record Written(NewFile file, KeyIndex keys) {}

  private final TableHandle mirror;
  private final TableDefinition definition;
  private final RowCodec codec;
  private final List<Written> written = new ArrayList<>();
  private final List<KeyIndex> owned = new ArrayList<>();

  SortedFiles(TableHandle mirror, TableDefinition definition) {
    this.mirror = mirror;
    this.definition = definition;
    this.codec = new RowCodec(Layout.of(definition));
  }

  /**
   * @param others the first keys of files that stay. A file that is large enough ends before the
   *     next of these, so that the ranges of files stay apart and readers can skip them
   */
  void write(Sorter.Cursor rows, NavigableSet<byte[]> others) throws IOException {
    byte[] next = rows.next();
    while (next != null) {
      next = writeOne(next, rows, others);
    }
  }

  /** Returns the first row of the next file. */
  private byte @Nullable [] writeOne(byte[] first, Sorter.Cursor rows, NavigableSet<byte[]> others)
      throws IOException {
    KeyIndex keys = new KeyIndex();
    owned.add(keys);
    BlockBuilder block = new BlockBuilder(definition.schema());
    byte[] next = first;
    try (DataFiles.Writer writer = mirror.createFile(definition, null)) {
      byte[] limit = null;
      long bytes = 0;
      long bytesWritten = 0;
      while (next != null
          && keys.rows() < MirrorFile.MAX_ROWS
          && bytes < MirrorFile.MAX_BYTES
          && (limit == null || Arrays.compareUnsigned(next, limit) < 0)) {
        KeyedRow row = new KeyedRow(next);
        codec.decode(row, block);
        keys.add(row);
        bytes += next.length;
        if (keys.rows() == MirrorFile.MAX_ROWS / 4) {
          limit = others.higher(next);
        }
        if (block.rows() == BLOCK_ROWS || bytes - bytesWritten >= BLOCK_BYTES) {
          writer.write(block.build());
          bytesWritten = bytes;
        }
        next = rows.next();
      }
      if (!keys.isSorted()) {
        throw new IllegalStateException(
            "a bug in Voltlake was caught: a mirror would hold a key twice");
      }
      writer.write(block.build());
      keys.finish();
      written.add(new Written(writer.finish(), keys));
    }
    return next;
  }

  List<Written> written() {
    return written;
  }

  /** Once the files are committed, their indexes serve later rounds. */
  void handOverTo(MirrorFiles files) {
    written.forEach(each -> files.remember(each.file(), each.keys()));
    owned.clear();
  }

  @Override
  public void close() throws IOException {
    for (KeyIndex keys : owned) {
      keys.close();
    }
    owned.clear();
  }
}
