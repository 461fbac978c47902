package io.voltlake.sink.parquet;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Reads a data file, ours or another engine's, as blocks. */
final class BlockReader {
  private static final int BLOCK_ROWS = 8192;
  private static final int BLOCK_BYTES = 1 << 20;

  /** Rows read between two checks of the size. Large rows are read one at a time. */
  private static final int BATCH_ROWS = 16;

  private final ObjectStore store;
  private final String key;
  private final ParquetFileReader file;
  private final Schema schema;
  private final MessageType projection;
  private final BlockBuilder builder;

  BlockReader(ObjectStore store, String key, ParquetFileReader file, Schema schema) {
    this.store = store;
    this.key = key;
    this.file = file;
    this.schema = schema;
    MessageType stored = file.getFileMetaData().getSchema();
    List<Type> fields =
        stored.getFields().stream().filter(field -> positionOf(field.getName()) >= 0).toList();
    this.projection = new MessageType(stored.getName(), fields);
    this.builder = new BlockBuilder(schema);
    file.setRequestedSchema(projection);
  }

  private int positionOf(String field) {
    return schema.positionOf(field.toLowerCase(Locale.ROOT));
  }

  void read(Predicate<IdentityRange> wanted, DataFiles.BlockConsumer consumer) throws IOException {
    for (int index = 0; index < file.getRowGroups().size(); index++) {
      BlockMetaData rowGroup = file.getRowGroups().get(index);
      if (rowGroup.getRowCount() > 0
          && wanted.test(
              IdentityRange.of(
                  column -> bound(rowGroup, column, false),
                  column -> bound(rowGroup, column, true)))) {
        try (PageReadStore pages = StreamedRowGroup.open(store, key, file, index, projection)) {
          readRowGroup(rowGroup, pages, consumer);
        } catch (UncheckedIOException e) {
          throw e.getCause();
        }
      }
    }
    if (builder.rows() > 0) {
      consumer.accept(build());
    }
  }

  private Block build() throws Refusal {
    Block block = builder.build();
    if (Calendars.isLegacy(file.getFileMetaData().getKeyValueMetaData())) {
      Calendars.checkSameInBoth(store.uri(key), block);
    }
    return block;
  }

  private static OptionalLong bound(BlockMetaData rowGroup, Column column, boolean upper) {
    for (ColumnChunkMetaData chunk : rowGroup.getColumns()) {
      Statistics<?> statistics = chunk.getStatistics();
      if (chunk.getPath().toDotString().equals(column.name())
          && statistics != null
          && statistics.hasNonNullValue()
          && (upper ? statistics.genericGetMax() : statistics.genericGetMin())
              instanceof Long value) {
        return OptionalLong.of(AnyPages.toMicros(chunk.getPrimitiveType(), value));
      }
    }
    return OptionalLong.empty();
  }

  private void readRowGroup(
      BlockMetaData rowGroup, PageReadStore pages, DataFiles.BlockConsumer consumer)
      throws IOException {
    ColumnSource[] sources = sourcesOf(rowGroup, pages);
    int batch = 1;
    for (long left = pages.getRowCount(); left > 0; ) {
      int rows = (int) Math.min(left, batch);
      left -= rows;
      for (int position = 0; position < sources.length; position++) {
        sources[position].copy(builder.column(position), rows);
      }
      builder.endRows(rows);
      long bytes = builder.sizeInBytes();
      batch = bytes / builder.rows() > BLOCK_BYTES / BATCH_ROWS ? 1 : BATCH_ROWS;
      if (builder.rows() >= BLOCK_ROWS || bytes >= BLOCK_BYTES) {
        consumer.accept(build());
      }
    }
  }

  private ColumnSource[] sourcesOf(BlockMetaData rowGroup, PageReadStore pages) {
    ColumnReadStoreImpl readers =
        new ColumnReadStoreImpl(
            pages,
            new DummyRecordConverter(projection).getRootConverter(),
            projection,
            file.getFileMetaData().getCreatedBy());
    ColumnSource[] sources = new ColumnSource[schema.size()];
    Arrays.fill(sources, ColumnSource.NULLS);
    for (ColumnChunkMetaData chunk : rowGroup.getColumns()) {
      String[] path = chunk.getPath().toArray();
      int position = positionOf(path[0]);
      if (position >= 0) {
        ColumnDescriptor descriptor = projection.getColumnDescription(path);
        ColumnType type = schema.column(position).type();
        sources[position] =
            PlainPages.canRead(chunk, descriptor, type)
                ? new PlainPages(pages.getPageReader(descriptor), type)
                : new AnyPages(readers.getColumnReader(descriptor), type);
      }
    }
    return sources;
  }
}
