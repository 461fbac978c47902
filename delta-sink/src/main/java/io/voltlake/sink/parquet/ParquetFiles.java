package io.voltlake.sink.parquet;

import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.DeletionVector;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.jspecify.annotations.Nullable;

/** A table's data files in its store. Safe for many threads. */
public final class ParquetFiles implements DataFiles {
  private final ObjectStore store;
  private final Compression compression;
  private final Map<String, ObjectReader> fetched;

  public ParquetFiles(ObjectStore store, Compression compression) {
    this(store, compression, Map.of());
  }

  private ParquetFiles(
      ObjectStore store, Compression compression, Map<String, ObjectReader> fetched) {
    this.fetched = fetched;
    this.store = store;
    this.compression = compression;
  }

  @Override
  public Writer create(TableDefinition table, @Nullable String partitionValue, long createdMillis)
      throws IOException {
    String key = FileNames.newKey(table, partitionValue, createdMillis);
    return new BlockWriter(store, key, table.schema(), compression, partitionValue, createdMillis);
  }

  @Override
  public Map<String, DeletionVector> writeDeletionVectors(
      Map<String, BitSet> rows, long createdMillis) throws IOException {
    return VectorFiles.write(store, rows, createdMillis);
  }

  @Override
  public BitSet readDeletionVector(DataFile file) throws IOException {
    return VectorFiles.read(store, file);
  }

  /** The result is for one thread. */
  @Override
  public DataFiles withFetched(DataFile file) throws IOException {
    String key = FileNames.keyIn(store, file.key());
    Map<String, ObjectReader> more = new HashMap<>(fetched);
    more.put(key, bytesOf(key, file.size()).holding(0, Math.toIntExact(file.size())));
    return new ParquetFiles(store, compression, more);
  }

  @Override
  public Optional<NewFile> join(
      TableDefinition table,
      List<DataFile> inputs,
      long mostRowGroups,
      long createdMillis,
      BooleanSupplier stopping)
      throws IOException {
    String partitionValue = inputs.get(0).partitionValue();
    String key = FileNames.newKey(table, partitionValue, createdMillis);
    try (FileJoiner joiner =
        new FileJoiner(store, key, table.schema(), compression, mostRowGroups)) {
      for (DataFile input : inputs) {
        if (stopping.getAsBoolean()
            || !joiner.append(input, bytesOf(FileNames.keyIn(store, input.key()), input.size()))) {
          return Optional.empty();
        }
      }
      return Optional.of(joiner.finish(partitionValue, createdMillis));
    }
  }

  private ObjectReader bytesOf(String key, long size) {
    return fetched.getOrDefault(key, new ObjectReader(store, key, size));
  }

  @Override
  public void read(
      DataFile file, Schema columns, Predicate<IdentityRange> wanted, BlockConsumer consumer)
      throws IOException {
    String key = FileNames.keyIn(store, file.key());
    try (ParquetFileReader reader =
        StoredFiles.open(store, key, file.size(), bytesOf(key, file.size()))) {
      new BlockReader(store, key, reader, columns).read(wanted, consumer);
    } catch (RuntimeException e) {
      throw StoredFiles.damaged(store, key, e);
    }
  }
}
