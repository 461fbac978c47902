package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One table's data files. */
public interface DataFiles {
  /** A file being written. Closing it before {@link #finish} abandons it. */
  interface Writer extends Closeable {
    /** Matches columns by name. The table's other columns are null, and integers may widen. */
    void write(Block block) throws IOException;

    NewFile finish() throws IOException;
  }

  /** Receives a file's rows a block at a time. */
  interface BlockConsumer {
    void accept(Block block) throws IOException;
  }

  /** Starts a file. {@code createdMillis} comes from {@link Committer#creationTime}. */
  Writer create(TableDefinition table, @Nullable String partitionValue, long createdMillis)
      throws IOException;

  /**
   * Reads some columns in bounded memory; those that the file lacks are null. Rows that a deletion
   * vector marks are included. Parts of the file whose identities are not {@code wanted} may be
   * left out.
   */
  void read(DataFile file, Schema columns, Predicate<IdentityRange> wanted, BlockConsumer consumer)
      throws IOException;

  /** The same files, with this one now in memory, so that reading it waits for no store. */
  default DataFiles withFetched(DataFile file) throws IOException {
    return this;
  }

  /**
   * Makes one file of several in a partition, without decoding their rows. Empty if any of them
   * needs decoding, if they have too many row groups, or once {@code stopping} is true.
   */
  default Optional<NewFile> join(
      TableDefinition table,
      List<DataFile> inputs,
      long mostRowGroups,
      long createdMillis,
      BooleanSupplier stopping)
      throws IOException {
    return Optional.empty();
  }

  /**
   * Stores, in one object, a vector for each path. Each holds all of the file's marked rows, old
   * and new, numbered from 0. {@code createdMillis} comes from {@link Committer#creationTime}.
   */
  default Map<String, DeletionVector> writeDeletionVectors(
      Map<String, BitSet> rows, long createdMillis) throws IOException {
    throw new UnsupportedOperationException("deletion vectors");
  }

  /** The rows that a file's vector marks; none if it has no vector. */
  default BitSet readDeletionVector(DataFile file) throws IOException {
    throw new UnsupportedOperationException("deletion vectors");
  }
}
