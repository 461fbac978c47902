package io.voltlake.sink.parquet;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.EncodingStats;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;

/**
 * Reads a column as we mostly write it: plain, and with no nulls. Values of a fixed width are then
 * copied as they are, which makes compaction and the search for repeats several times quicker.
 */
final class PlainPages implements ColumnSource {
  private final PageReader pages;
  private final ColumnType type;
  private ByteBuffer page = ByteBuffer.allocate(0);
  private int leftInPage;

  PlainPages(PageReader pages, ColumnType type) {
    this.pages = pages;
    this.type = type;
  }

  static boolean canRead(ColumnChunkMetaData chunk, ColumnDescriptor descriptor, ColumnType type) {
    EncodingStats encodings = chunk.getEncodingStats();
    Statistics<?> statistics = chunk.getStatistics();
    String name = descriptor.getPrimitiveType().getName();
    return type != ColumnType.BOOLEAN // Parquet packs these eight to a byte.
        && descriptor.getPrimitiveType().equals(BlockWriter.parquetType(new Column(name, type)))
        && chunk.getEncodings().contains(Encoding.RLE)
        && encodings != null
        && !encodings.usesV2Pages()
        && encodings.getDataEncodings().equals(Set.of(Encoding.PLAIN))
        && statistics != null
        && statistics.isNumNullsSet()
        && statistics.getNumNulls() == 0;
  }

  @Override
  public void copy(ColumnBuilder out, int rows) throws IOException {
    for (int left = rows, count; left > 0; left -= count) {
      if (leftInPage == 0) {
        nextPage();
      }
      count = Math.min(left, leftInPage);
      leftInPage -= count;
      switch (type) {
        case TINYINT, SMALLINT -> copyNarrow(out, count);
        case VARCHAR, VARBINARY -> copyBytes(out, count);
        default -> out.addEncoded(page, count);
      }
    }
  }

  private void copyNarrow(ColumnBuilder out, int count) {
    for (int row = 0; row < count; row++) {
      out.addLong(page.getInt());
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // The page wraps a whole array.
  private void copyBytes(ColumnBuilder out, int count) {
    for (int row = 0; row < count; row++) {
      int length = page.getInt();
      int start = page.position();
      page.position(start + length);
      out.addBytes(page.array(), start, length);
    }
  }

  private void nextPage() throws IOException {
    if (!(pages.readPage() instanceof DataPageV1 next) || next.getDlEncoding() != Encoding.RLE) {
      throw new IllegalStateException("a column's pages are not what its footer says");
    }
    byte[] bytes = new byte[Math.toIntExact(next.getBytes().size())];
    next.getBytes().toInputStream().readNBytes(bytes, 0, bytes.length);
    page = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int levelBytes = page.getInt(); // With no nulls, the definition levels say nothing.
    page.position(Integer.BYTES + levelBytes);
    leftInPage = next.getValueCount();
  }
}
