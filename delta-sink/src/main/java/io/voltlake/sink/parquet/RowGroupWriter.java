package io.voltlake.sink.parquet;

import io.voltlake.sink.storage.ObjectStore;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.PageWriteStore;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.schema.MessageType;

/** Writes one Parquet file from pages, a row group at a time. */
final class RowGroupWriter implements Closeable {
  /** Small, because writing or reading a file holds one row group in the heap. */
  static final long ROW_GROUP_BYTES = 8 << 20;

  private static final int CODEC_BUFFER_BYTES = 16 << 10;

  private final MessageType schema;
  private final ParquetProperties properties;
  private final Compression compression;
  private final CodecFactory codecs =
      new CodecFactory(StoredFiles.CONFIGURATION, CODEC_BUFFER_BYTES);
  private final ObjectStore.Upload upload;
  private final StoredFiles.Output output;
  private final ParquetFileWriter file;
  private ColumnChunkPageWriteStore pages;

  RowGroupWriter(
      ObjectStore store,
      String key,
      MessageType schema,
      ParquetProperties properties,
      Compression compression)
      throws IOException {
    this.schema = schema;
    this.properties = properties;
    this.compression = compression;
    startRowGroup();
    this.upload = store.upload(key);
    this.output = new StoredFiles.Output(upload);
    this.file =
        new ParquetFileWriter(
            output, schema, ParquetFileWriter.Mode.CREATE, ROW_GROUP_BYTES, 0, null, properties);
    file.start();
  }

  private void startRowGroup() {
    pages =
        new ColumnChunkPageWriteStore(
            (CompressionCodecFactory.BytesInputCompressor)
                codecs.getCompressor(compression.codec()),
            schema,
            properties.getAllocator(),
            properties.getColumnIndexTruncateLength(),
            true);
  }

  /** Where the current row group's pages go. */
  PageWriteStore pages() {
    return pages;
  }

  /** Writes out the pages, which hold this many rows, and starts the next row group. */
  void endRowGroup(long rows) throws IOException {
    if (rows > 0) {
      file.startBlock(rows);
      pages.flushToFileWriter(file);
      file.endBlock();
      pages.close();
      startRowGroup();
    }
  }

  /** Makes the file durable, and returns its row groups. */
  List<BlockMetaData> finish() throws IOException {
    file.end(Calendars.GREGORIAN);
    upload.finish();
    return file.getFooter().getBlocks();
  }

  long size() {
    return output.getPos();
  }

  @Override
  public void close() throws IOException {
    codecs.release();
    upload.close();
  }
}
