package io.voltlake.sink.lake;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.TableDefinition;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the heap that commits spend on open data files. Parquet's buffers cost some tens of
 * kilobytes for each column, however few rows there are, so forty tables of 1,000 columns cannot
 * all write at once. Wide tables wait for one another; narrow ones rarely wait at all.
 */
final class EncodingBudget {
  private static final long HEAP_PER_COLUMN = 32 << 10;

  private final int columns;
  private final Semaphore free;

  /** Allows open files a third of a heap of this size. */
  EncodingBudget(long heapBytes) {
    columns = (int) Math.min(Integer.MAX_VALUE, heapBytes / 3 / HEAP_PER_COLUMN);
    free = new Semaphore(columns);
  }

  /** The same files, but starting one waits for room. A thread must have only one open. */
  DataFiles limit(DataFiles files) {
    return new DataFiles() {
      @Override
      public Writer create(
          TableDefinition table, @Nullable String partitionValue, long createdMillis)
          throws IOException {
        // At most half, so that one table whose store hangs does not stop the others.
        int share = Math.min(table.schema().size(), columns / 2);
        free.acquireUninterruptibly(share);
        try {
          return new Counted(files.create(table, partitionValue, createdMillis), share);
        } catch (IOException | RuntimeException | Error failure) {
          free.release(share);
          throw failure;
        }
      }

      @Override
      public void read(
          DataFile file, Schema wanted, Predicate<IdentityRange> parts, BlockConsumer consumer)
          throws IOException {
        files.read(file, wanted, parts, consumer);
      }
    };
  }

  private final class Counted implements DataFiles.Writer {
    private final DataFiles.Writer writer;
    private int share;

    Counted(DataFiles.Writer writer, int share) {
      this.writer = writer;
      this.share = share;
    }

    @Override
    public void write(Block block) throws IOException {
      writer.write(block);
    }

    @Override
    public NewFile finish() throws IOException {
      return writer.finish();
    }

    @Override
    public void close() throws IOException {
      try {
        writer.close();
      } finally {
        free.release(share);
        share = 0;
      }
    }
  }
}
