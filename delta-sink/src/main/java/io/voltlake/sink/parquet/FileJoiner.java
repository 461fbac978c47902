package io.voltlake.sink.parquet;

import com.google.common.io.ByteStreams;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.storage.ObjectStore;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Joins our own data files by copying their row groups as bytes, in order, with their checksums,
 * statistics and page indexes. It declines a file that is in any way unusual or damaged. The caller
 * then decodes the rows, which converts what can be converted, and names what is wrong.
 */
final class FileJoiner implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(FileJoiner.class);
  private static final long MAX_ROW_GROUP_BYTES = 2 * RowGroupWriter.ROW_GROUP_BYTES;

  /** Long values make long statistics, and the default heap must be able to open the new file. */
  private static final long MAX_FOOTER_BYTES = 1 << 20;

  private record Indexes(@Nullable ColumnIndex values, @Nullable OffsetIndex pages) {}

  private final ObjectStore store;
  private final String key;
  private final Schema schema;
  private final MessageType message;
  private final Compression compression;
  private final ObjectStore.Upload upload;
  private final StoredFiles.Output output;
  private final ParquetFileWriter file;
  private final BitSet unbounded = new BitSet();
  private long rowGroupsLeft;
  private long footerBytes;

  FileJoiner(
      ObjectStore store, String key, Schema schema, Compression compression, long mostRowGroups)
      throws IOException {
    this.store = store;
    this.key = key;
    this.schema = schema;
    this.compression = compression;
    this.rowGroupsLeft = mostRowGroups;
    this.message =
        new MessageType(
            "voltlake", schema.columns().stream().map(BlockWriter::parquetType).toList());
    this.upload = store.upload(key);
    this.output = new StoredFiles.Output(upload);
    this.file =
        new ParquetFileWriter(
            output,
            message,
            ParquetFileWriter.Mode.CREATE,
            RowGroupWriter.ROW_GROUP_BYTES,
            0,
            null,
            ParquetProperties.builder().build());
    file.start();
  }

  /** Appends a file that {@code bytes} reads. After false, the joined file is of no use. */
  boolean append(DataFile input, ObjectReader bytes) throws IOException {
    String from = FileNames.keyIn(store, input.key());
    if (input.deletionVector() != null || FileNames.createdMillis(from).isEmpty()) {
      return false;
    }
    try (ParquetFileReader reader = StoredFiles.open(store, from, input.size(), bytes)) {
      rowGroupsLeft -= reader.getRowGroups().size();
      footerBytes += StoredFiles.footerLength(bytes, input.size());
      if (rowGroupsLeft < 0
          || footerBytes > MAX_FOOTER_BYTES
          || reader.getRecordCount() != input.rows()
          || !reader.getFileMetaData().getSchema().equals(message)
          || Calendars.isLegacy(reader.getFileMetaData().getKeyValueMetaData())
          || !reader.getRowGroups().stream().allMatch(this::canCopy)) {
        return false;
      }
      for (BlockMetaData rowGroup : reader.getRowGroups()) {
        if (!copy(reader, rowGroup, bytes)) {
          return false;
        }
      }
      return true;
    } catch (RuntimeException damaged) {
      LOG.debug("{} cannot be copied as it is", store.uri(from), damaged);
      return false;
    }
  }

  /** Parquet-MR stores no statistics for very long values, and Delta's need the count of nulls. */
  private boolean canCopy(BlockMetaData rowGroup) {
    return rowGroup.getCompressedSize() <= MAX_ROW_GROUP_BYTES
        && rowGroup.getColumns().stream()
            .allMatch(
                chunk ->
                    chunk.getCodec() == compression.codec()
                        && chunk.getStatistics().isNumNullsSet());
  }

  private boolean copy(ParquetFileReader reader, BlockMetaData rowGroup, ObjectReader whole)
      throws IOException {
    List<ColumnChunkMetaData> chunks = rowGroup.getColumns();
    List<Indexes> indexes = new ArrayList<>();
    try {
      for (ColumnChunkMetaData chunk : chunks) {
        indexes.add(new Indexes(reader.readColumnIndex(chunk), reader.readOffsetIndex(chunk)));
      }
    } catch (IOException unreadable) {
      return false; // Decoding needs no page index.
    }
    ObjectReader bytes =
        whole.holding(rowGroup.getStartingPos(), (int) rowGroup.getCompressedSize());
    file.startBlock(rowGroup.getRowCount());
    for (int position = 0; position < chunks.size(); position++) {
      ColumnChunkMetaData chunk = chunks.get(position);
      if (!isIntact(chunk, rowGroup.getRowCount(), bytes)) {
        return false;
      } else if (lacksBounds(chunk)) {
        unbounded.set(position);
      }
      file.appendColumnChunk(
          message.getColumnDescription(chunk.getPath().toArray()),
          StoredFiles.seekable(bytes),
          chunk,
          null,
          indexes.get(position).values(),
          indexes.get(position).pages());
    }
    file.endBlock();
    return true;
  }

  /**
   * Checks every page's checksum. A damaged page must stay in the file that a backup can restore,
   * and not move to a new one.
   */
  private static boolean isIntact(ColumnChunkMetaData chunk, long rows, ObjectReader bytes) {
    long end = chunk.getStartingPos() + chunk.getTotalSize();
    long values = 0;
    bytes.seek(chunk.getStartingPos());
    try {
      while (bytes.getPos() < end) {
        PageHeader header = Util.readPageHeader(bytes);
        if (!header.isSetCrc() || header.getCompressed_page_size() > end - bytes.getPos()) {
          return false;
        }
        byte[] page = new byte[header.getCompressed_page_size()];
        ByteStreams.readFully(bytes, page);
        CRC32 checksum = new CRC32();
        checksum.update(page);
        if (header.getCrc() != (int) checksum.getValue()) {
          return false;
        }
        values += header.isSetData_page_header() ? header.getData_page_header().getNum_values() : 0;
      }
    } catch (IOException garbled) {
      return false; // The bytes are in memory, so the store is not at fault.
    }
    return values == rows;
  }

  /** Whether a chunk has values that its bounds do not cover, or that JSON cannot state. */
  private static boolean lacksBounds(ColumnChunkMetaData chunk) {
    Statistics<?> statistics = chunk.getStatistics();
    if (!statistics.hasNonNullValue()) {
      return statistics.getNumNulls() < chunk.getValueCount();
    }
    return statistics.genericGetMin() instanceof Double min
        && statistics.genericGetMax() instanceof Double max
        && (statistics.getNanCount() > 0 || !Double.isFinite(min) || !Double.isFinite(max));
  }

  /** Makes the file durable. */
  NewFile finish(@Nullable String partitionValue, long createdMillis) throws IOException {
    file.end(Calendars.GREGORIAN);
    upload.finish();
    List<BlockMetaData> rowGroups = file.getFooter().getBlocks();
    long rows = rowGroups.stream().mapToLong(BlockMetaData::getRowCount).sum();
    return new NewFile(
        FileNames.logPath(key),
        partitionValue,
        output.getPos(),
        createdMillis,
        rows,
        FileStatistics.json(schema, rows, rowGroups, unbounded));
  }

  @Override
  public void close() throws IOException {
    upload.close();
  }
}
