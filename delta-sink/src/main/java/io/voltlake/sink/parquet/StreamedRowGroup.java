package io.voltlake.sink.parquet;

import static java.util.Objects.requireNonNull;

import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.storage.ObjectStore;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a row group one page of each column at a time. Parquet-MR loads a row group whole, and
 * other engines write row groups that are larger than our heap. Its interfaces allow no checked
 * exception, so failures come out as {@link UncheckedIOException}.
 */
final class StreamedRowGroup implements PageReadStore {
  /** A row group up to this size is loaded whole, which takes the fewest requests. */
  private static final long WHOLE_ROW_GROUP_BYTES = 2 * RowGroupWriter.ROW_GROUP_BYTES;

  private static final Set<CompressionCodecName> MISSING_CODECS =
      Set.of(CompressionCodecName.BROTLI, CompressionCodecName.LZO, CompressionCodecName.LZ4);

  private static final int READ_AHEAD_BYTES = 8 << 20;

  /** A decoded dictionary has an object for each of its texts. */
  private static final int BYTES_PER_OBJECT = 40;

  private final ObjectStore store;
  private final String key;
  private final long rows;
  private final CodecFactory codecs = new CodecFactory(StoredFiles.CONFIGURATION, 16 << 10);
  private final Map<ColumnPath, Chunk> chunks = new HashMap<>();
  private long heldBytes;

  private StreamedRowGroup(
      ObjectStore store, String key, long rows, List<ColumnChunkMetaData> columns) {
    this.store = store;
    this.key = key;
    this.rows = rows;
    columns.forEach(
        column ->
            chunks.put(column.getPath(), new Chunk(column, READ_AHEAD_BYTES / columns.size())));
  }

  /** The pages of some columns of a row group, which is streamed only if it is large. */
  static PageReadStore open(
      ObjectStore store, String key, ParquetFileReader file, int index, MessageType projection)
      throws IOException {
    BlockMetaData rowGroup = file.getRowGroups().get(index);
    List<ColumnChunkMetaData> chunks =
        rowGroup.getColumns().stream()
            .filter(chunk -> projection.containsPath(chunk.getPath().toArray()))
            .toList();
    // Our own pages are small. Another engine's may be as large as the row group.
    boolean ours = FileNames.createdMillis(key).isPresent();
    long bytes = 0;
    for (ColumnChunkMetaData chunk : chunks) {
      if (MISSING_CODECS.contains(chunk.getCodec())) {
        throw Refusal.incompatible(
            "%s: Voltlake cannot read the compression %s. Have the engine that wrote the file rewrite it with SNAPPY, ZSTD, GZIP or LZ4_RAW."
                .formatted(store.uri(key), chunk.getCodec()));
      }
      bytes += ours ? chunk.getTotalSize() : chunk.getTotalUncompressedSize();
    }
    return bytes <= WHOLE_ROW_GROUP_BYTES
        ? file.readRowGroup(index)
        : new StreamedRowGroup(store, key, rowGroup.getRowCount(), chunks);
  }

  @Override
  public PageReader getPageReader(ColumnDescriptor column) {
    return requireNonNull(chunks.get(ColumnPath.get(column.getPath())));
  }

  @Override
  public long getRowCount() {
    return rows;
  }

  @Override
  public void close() {
    codecs.release();
  }

  private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
    return Encoding.valueOf(stored.name());
  }

  private final class Chunk implements PageReader {
    private final ColumnChunkMetaData column;
    private final ObjectReader in;
    private final long end;
    private long dictionaryBytes;
    private long pageBytes;

    Chunk(ColumnChunkMetaData column, int readAhead) {
      this.column = column;
      this.end = column.getStartingPos() + column.getTotalSize();
      this.in = new ObjectReader(store, key, end, (int) Math.min(readAhead, column.getTotalSize()));
      in.seek(column.getStartingPos());
    }

    @Override
    public long getTotalValueCount() {
      return column.getValueCount();
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
      try {
        PageHeader header = nextHeader();
        DictionaryPageHeader about = header.getDictionary_page_header();
        if (about == null) {
          in.seek(column.getStartingPos());
          return null;
        }
        boolean objects = column.getPrimitiveType().getPrimitiveTypeName().javaType == Binary.class;
        dictionaryBytes =
            header.getUncompressed_page_size()
                + (objects ? (long) BYTES_PER_OBJECT * about.getNum_values() : 0);
        heldBytes += dictionaryBytes;
        return new DictionaryPage(
            decompress(body(header), 0, header),
            about.getNum_values(),
            encoding(about.getEncoding()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public DataPage readPage() {
      try {
        PageHeader header = nextHeader();
        while (!header.isSetData_page_header() && !header.isSetData_page_header_v2()) {
          in.seek(in.getPos() + Integer.toUnsignedLong(header.getCompressed_page_size()));
          header = nextHeader();
        }
        heldBytes += header.getUncompressed_page_size() - pageBytes;
        pageBytes = header.getUncompressed_page_size();
        return header.isSetData_page_header() ? version1(header) : version2(header);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private DataPage version1(PageHeader header) throws IOException {
      DataPageHeader about = header.getData_page_header();
      return new DataPageV1(
          decompress(body(header), 0, header),
          about.getNum_values(),
          header.getUncompressed_page_size(),
          Statistics.createStats(column.getPrimitiveType()),
          encoding(about.getRepetition_level_encoding()),
          encoding(about.getDefinition_level_encoding()),
          encoding(about.getEncoding()));
    }

    /** In this version the levels come first, and are never compressed. */
    private DataPage version2(PageHeader header) throws IOException {
      DataPageHeaderV2 about = header.getData_page_header_v2();
      byte[] body = body(header);
      int repetition = about.getRepetition_levels_byte_length();
      int levels = repetition + about.getDefinition_levels_byte_length();
      return DataPageV2.uncompressed(
          about.getNum_rows(),
          about.getNum_nulls(),
          about.getNum_values(),
          BytesInput.from(Arrays.copyOf(body, repetition)),
          BytesInput.from(Arrays.copyOfRange(body, repetition, levels)),
          encoding(about.getEncoding()),
          about.isIs_compressed() && levels < body.length
              ? decompress(body, levels, header)
              : BytesInput.from(body, levels, body.length - levels),
          Statistics.createStats(column.getPrimitiveType()));
    }

    private PageHeader nextHeader() throws IOException {
      if (in.getPos() >= end) {
        throw new IllegalStateException(column.getPath() + " ends before its last row");
      }
      return Util.readPageHeader(in);
    }

    private byte[] body(PageHeader header) throws IOException {
      int size = header.getCompressed_page_size();
      if (!HeapLimit.allows(heldBytes + size)) {
        // Columns that are not open yet may be as large as this one, up to their whole size.
        long largest = chunks.values().stream().mapToLong(Chunk::held).max().orElseThrow();
        long all = chunks.values().stream().mapToLong(chunk -> chunk.atMost(largest)).sum();
        throw HeapLimit.refusal(
            store.uri(key), "another engine wrote this file in very large pages", all + largest);
      }
      byte[] body = new byte[size];
      if (in.readNBytes(body, 0, size) < size) {
        throw new EOFException(
            store.uri(key) + ": a page is cut short. Restore the file from a backup.");
      }
      CRC32 checksum = new CRC32();
      checksum.update(body);
      if (header.isSetCrc() && header.getCrc() != (int) checksum.getValue()) {
        throw new IllegalStateException("a page of " + column.getPath() + " fails its checksum");
      }
      return body;
    }

    private long held() {
      return dictionaryBytes + pageBytes;
    }

    private long atMost(long largest) {
      return Math.max(held(), Math.min(largest, column.getTotalUncompressedSize()));
    }

    /** The columns share one decompressor, so its output is copied at once. */
    @SuppressWarnings("deprecation") // The other ways to copy need an allocator and a releaser.
    private BytesInput decompress(byte[] body, int from, PageHeader header) throws IOException {
      return BytesInput.copy(
          codecs
              .getDecompressor(column.getCodec())
              .decompress(
                  BytesInput.from(body, from, body.length - from),
                  header.getUncompressed_page_size() - from));
    }
  }
}
