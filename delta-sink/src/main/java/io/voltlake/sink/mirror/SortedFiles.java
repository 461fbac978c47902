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
  private final NavigableSet<byte[]> others;
  private final RowCodec codec;
  private final List<Written> written = new ArrayList<>();
  private final List<KeyIndex> owned = new ArrayList<>();
  private @Nullable Open open;

  /**
   * @param layout the one that the rows were encoded with
   * @param others the first keys of files that stay. A file that is large enough ends before the
   *     next of these, so that the ranges of files stay apart and readers can skip them
   */
  SortedFiles(
      TableHandle mirror, TableDefinition definition, Layout layout, NavigableSet<byte[]> others) {
    this.mirror = mirror;
    this.definition = definition;
    this.others = others;
    this.codec = new RowCodec(layout);
  }

  void add(byte[] row) throws IOException {
    if (open != null && !open.hasRoomFor(row)) {
      finish();
    }
    if (open == null) {
      KeyIndex keys = new KeyIndex();
      owned.add(keys);
      open = new Open(keys, mirror.createFile(definition, null));
    }
    open.add(row);
  }

  /** Ends the file that is being written, if there is one. */
  void finish() throws IOException {
    if (open != null) {
      written.add(open.finish());
      open.writer.close();
      open = null;
    }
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
    if (open != null) {
      open.writer.close();
      open = null;
    }
  }

  /** The file that is being written. */
  private final class Open {
    private final KeyIndex keys;
    private final DataFiles.Writer writer;
    private final BlockBuilder block = codec.newBlock();
    private byte @Nullable [] limit;
    private long bytes;
    private long bytesWritten;

    Open(KeyIndex keys, DataFiles.Writer writer) {
      this.keys = keys;
      this.writer = writer;
    }

    boolean hasRoomFor(byte[] row) {
      return keys.rows() < MirrorFile.MAX_ROWS
          && bytes < MirrorFile.MAX_BYTES
          && (limit == null || Arrays.compareUnsigned(row, limit) < 0);
    }

    void add(byte[] encoded) throws IOException {
      KeyedRow row = new KeyedRow(encoded);
      codec.decode(row, block);
      keys.add(row);
      bytes += encoded.length;
      if (keys.rows() == MirrorFile.MAX_ROWS / 4) {
        limit = others.higher(encoded);
      }
      if (block.rows() == BLOCK_ROWS || bytes - bytesWritten >= BLOCK_BYTES) {
        writer.write(block.build());
        bytesWritten = bytes;
      }
    }

    Written finish() throws IOException {
      if (!keys.isSorted()) {
        throw new IllegalStateException(
            "a bug in Voltlake was caught: a mirror would hold a key twice");
      }
      writer.write(block.build());
      keys.finish();
      return new Written(writer.finish(), keys);
    }
  }
}
