package io.voltlake.sink.maintenance;

import io.voltlake.connector.row.Block;
import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableDefinition;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** Copies every row of some files into a new one, in bounded memory. */
final class FileCopier {
  private final OpenTable table;
  private final TableDefinition source;
  private final BooleanSupplier stopping;

  FileCopier(OpenTable table, TableDefinition source, BooleanSupplier stopping) throws Refusal {
    if (!source.foreignColumns().isEmpty()) {
      throw Refusal.incompatible(
          "%s: another engine added the columns %s, whose values Voltlake cannot copy. Rewrite this table's files with that engine, and set compaction.enabled=false for it."
              .formatted(table.store().uri(""), source.foreignColumns()));
    }
    this.table = table;
    this.source = source;
    this.stopping = stopping;
  }

  NewFile copy(List<DataFile> inputs, TableDefinition target, UnaryOperator<Block> rename)
      throws IOException {
    return copy(
        table.files(), inputs, target, rename, table.withCommitter(Committer::creationTime));
  }

  /**
   * Copies the rows as they are, and without decoding them if that is possible.
   *
   * @param files the table's, perhaps with the inputs fetched
   * @param mostRowGroups with more row groups than this, the inputs are decoded to make fewer
   */
  NewFile merge(DataFiles files, List<DataFile> inputs, long mostRowGroups, long createdMillis)
      throws IOException {
    Optional<NewFile> joined =
        inputs.size() <= mostRowGroups
            ? files.join(source, inputs, mostRowGroups, createdMillis, stopping)
            : Optional.empty();
    return joined.isPresent()
        ? joined.get()
        : copy(files, inputs, source, block -> block, createdMillis);
  }

  void checkNotStopping() throws InterruptedIOException {
    if (stopping.getAsBoolean()) {
      throw new InterruptedIOException("stopping");
    }
  }

  private NewFile copy(
      DataFiles files,
      List<DataFile> inputs,
      TableDefinition target,
      UnaryOperator<Block> rename,
      long createdMillis)
      throws IOException {
    try (DataFiles.Writer writer =
        files.create(target, inputs.get(0).partitionValue(), createdMillis)) {
      for (DataFile input : inputs) {
        if (input.deletionVector() != null) {
          throw Refusal.incompatible(
              table.store().uri(input.key())
                  + ": this file has a deletion vector, and a copy would bring its deleted rows back. Only a mirror's own rounds rewrite such files.");
        }
        AtomicLong rows = new AtomicLong();
        files.read(
            input,
            source.schema(),
            range -> true,
            block -> {
              checkNotStopping();
              rows.addAndGet(block.rows());
              writer.write(rename.apply(block));
            });
        if (input.rows() > 0 && input.rows() != rows.get()) {
          throw new IOException(
              "%s: the file has %s rows, but the log says %d. Restore it from a backup."
                  .formatted(table.store().uri(input.key()), rows, input.rows()));
        }
      }
      return writer.finish();
    }
  }
}
