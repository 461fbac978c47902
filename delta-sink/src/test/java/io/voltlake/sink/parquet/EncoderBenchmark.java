package io.voltlake.sink.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.storage.DiskStore;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What {@link PageEncoder} gains over Parquet-MR's column writers, which would take its place. The
 * two take turns at writing the same block to a file. Not part of the tests; docs/performance.md
 * has the command.
 */
class EncoderBenchmark {
  private static final int ROWS = 17_000;
  private static final int FILES = 401;

  @Test
  void comparesTheTwo(@TempDir Path directory) throws IOException {
    Random random = new Random(1);
    Rows rows =
        new Rows("id BIGINT", "account INTEGER", "amount DECIMAL", "rate FLOAT", "note VARCHAR");
    for (long id = 1; id <= ROWS; id++) {
      rows.add(
          id,
          id,
          random.nextInt(100_000),
          BigDecimal.valueOf(random.nextInt(10_000_000), 2),
          random.nextInt(1_000_000) / 1e3,
          "order " + Long.toHexString(random.nextLong()) + " by card");
    }
    Block block = rows.build();
    ObjectStore store = new DiskStore(directory);
    long[] ours = new long[FILES];
    long[] library = new long[FILES];
    for (int file = 0; file < FILES; file++) {
      long start = cpuNanos();
      assertThat(writeWithEncoder(block, store)).isEqualTo(ROWS);
      ours[file] = cpuNanos() - start;
      assertThat(writeWithLibrary(block, store)).isEqualTo(ROWS);
      library[file] = cpuNanos() - start - ours[file];
    }
    Arrays.sort(ours);
    Arrays.sort(library);
    System.out.printf(
        "Median CPU time a row: %d ns with PageEncoder, %d ns with the library%n",
        ours[FILES / 2] / ROWS, library[FILES / 2] / ROWS);
  }

  private static long cpuNanos() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  private static long writeWithEncoder(Block block, ObjectStore store) throws IOException {
    try (BlockWriter file =
        new BlockWriter(store, "ours", block.schema(), Compression.SNAPPY, null, 0)) {
      file.write(block);
      return file.finish().rows();
    }
  }

  private static long writeWithLibrary(Block block, ObjectStore store) throws IOException {
    MessageType message =
        new MessageType(
            "voltlake", block.schema().columns().stream().map(BlockWriter::parquetType).toList());
    ParquetProperties properties =
        ParquetProperties.builder().withDictionaryEncoding(false).build();
    try (RowGroupWriter file =
        new RowGroupWriter(store, "library", message, properties, Compression.SNAPPY)) {
      ColumnWriteStore columns = properties.newColumnWriteStore(message, file.pages());
      ColumnWriter[] writers =
          message.getColumns().stream().map(columns::getColumnWriter).toArray(ColumnWriter[]::new);
      for (int row = 0; row < block.rows(); row++) {
        for (int position = 0; position < writers.length; position++) {
          write(block.column(position), row, writers[position]);
        }
        columns.endRecord();
      }
      columns.flush();
      file.endRowGroup(block.rows());
      return file.finish().get(0).getRowCount();
    }
  }

  private static void write(ColumnVector values, int row, ColumnWriter writer) {
    switch (values.type()) {
      case BIGINT, TIMESTAMP -> writer.write(values.getLong(row), 0, 1);
      case FLOAT -> writer.write(values.getDouble(row), 0, 1);
      case DECIMAL, VARCHAR ->
          writer.write(
              Binary.fromConstantByteArray(values.array(), values.offset(row), values.length(row)),
              0,
              1);
      default -> writer.write((int) values.getLong(row), 0, 1);
    }
  }
}
