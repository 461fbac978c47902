package io.voltlake.sink.parquet;

import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.IdentityRange;
import java.io.IOException;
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

  /** Rows read between two checks of the size. Few, as a dictionary can expand to huge values. */
  private static final int BATCH_ROWS = 16;

  private final ParquetFileReader file;
  private final Schema schema;
  private final MessageType projection;
  private final BlockBuilder builder;

  BlockReader(ParquetFileReader file, Schema schema) {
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
    for (BlockMetaData rowGroup : file.getRowGroups()) {
      if (rowGroup.getRowCount() > 0
          && wanted.test(
              IdentityRange.of(
                  column -> bound(rowGroup, column, false),
                  column -> bound(rowGroup, column, true)))) {
        try (PageReadStore pages = file.readNextRowGroup()) {
          readRowGroup(rowGroup, pages, consumer);
        }
      } else if (rowGroup.getRowCount() > 0) {
        file.skipNextRowGroup();
      }
    }
    if (builder.rows() > 0) {
      consumer.accept(builder.build());
    }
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
    for (long left = pages.getRowCount(); left > 0; left -= BATCH_ROWS) {
      int rows = (int) Math.min(left, BATCH_ROWS);
      for (int position = 0; position < sources.length; position++) {
        sources[position].copy(builder.column(position), rows);
      }
      builder.endRows(rows);
      if (builder.rows() >= BLOCK_ROWS || builder.sizeInBytes() >= BLOCK_BYTES) {
        consumer.accept(builder.build());
      }
    }
  }

  private ColumnSource[] sourcesOf(BlockMetaData rowGroup, PageReadStore pages) {
    ColumnReadStoreImpl store =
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
                : new AnyPages(store.getColumnReader(descriptor), type);
      }
    }
    return sources;
  }
}
