package io.voltlake.check.bench;

import static java.util.Objects.requireNonNull;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.ColumnVector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.jspecify.annotations.Nullable;

/** A program that writes events from memory on one thread, and prints its rows a second. */
public final class ParquetAlone {
  private static final int ROWS_PER_FILE = 250_000;
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          """
          message events {
            optional int64 volt_transaction_id;
            optional int64 volt_export_timestamp (TIMESTAMP(MICROS,true));
            optional int64 volt_export_sequence_number;
            optional int64 volt_partition_id;
            optional int64 volt_site_id;
            optional int32 volt_export_operation (INTEGER(8,true));
            optional int64 id;
            optional int32 account;
            optional fixed_len_byte_array(16) amount (DECIMAL(38,12));
            optional double rate;
            optional binary note (STRING);
            optional int64 placed (TIMESTAMP(MICROS,true));
          }""");

  private ParquetAlone() {}

  /** Takes a directory and a number of rows. */
  public static void main(String[] args) throws IOException {
    Path directory = Path.of(args[0]);
    long rows = Long.parseLong(args[1]);
    write(events(0, rows), directory.resolve("warm-up.parquet"));
    double seconds = 0;
    long written = 0;
    for (long first = 0; first < rows; first += ROWS_PER_FILE) {
      Block block = events(first, rows);
      Path file = directory.resolve(first + ".parquet");
      Stopwatch writing = Stopwatch.start();
      write(block, file);
      seconds += writing.seconds();
      try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
        written += reader.getRecordCount();
      }
    }
    if (written != rows) {
      throw new IOException("the files hold " + written + " of " + rows + " rows");
    }
    System.out.println(rows / seconds);
  }

  private static Block events(long first, long end) {
    BlockBuilder block = new BlockBuilder(Event.SCHEMA);
    long now = System.currentTimeMillis();
    for (long id = first; id < Math.min(end, first + ROWS_PER_FILE); id++) {
      new Event(id).addTo(block, (int) (id % 2), id / 2 + 1, (now + id / 100) * 1000);
    }
    return block.build();
  }

  private static void write(Block block, Path file) throws IOException {
    try (ParquetWriter<Integer> writer =
        new Builder(file, block)
            .withConf(new PlainParquetConfiguration())
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withDictionaryEncoding(false)
            .build()) {
      for (int row = 0; row < block.rows(); row++) {
        writer.write(row);
      }
    }
  }

  private static final class Builder extends ParquetWriter.Builder<Integer, Builder> {
    private final Block block;

    Builder(Path file, Block block) {
      super(new LocalOutputFile(file));
      this.block = block;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract, so it must be there.
    protected WriteSupport<Integer> getWriteSupport(Configuration unused) {
      return new Rows(block);
    }

    @Override
    protected WriteSupport<Integer> getWriteSupport(ParquetConfiguration unused) {
      return new Rows(block);
    }
  }

  /** Writes the row of the block that has this number. */
  private static final class Rows extends WriteSupport<Integer> {
    private final Block block;
    private @Nullable RecordConsumer consumer;

    Rows(Block block) {
      this.block = block;
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract, so it must be there.
    public WriteContext init(Configuration unused) {
      return new WriteContext(SCHEMA, Map.of());
    }

    @Override
    public WriteContext init(ParquetConfiguration unused) {
      return new WriteContext(SCHEMA, Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer recordConsumer) {
      consumer = recordConsumer;
    }

    @Override
    public void write(Integer row) {
      RecordConsumer out = requireNonNull(consumer);
      out.startMessage();
      for (int field = 0; field < SCHEMA.getFieldCount(); field++) {
        ColumnVector values = block.column(field);
        out.startField(SCHEMA.getFieldName(field), field);
        switch (values.type()) {
          case BIGINT, TIMESTAMP -> out.addLong(values.getLong(row));
          case BOOLEAN -> out.addBoolean(values.getBoolean(row));
          case TINYINT, SMALLINT, INTEGER, DATE -> out.addInteger((int) values.getLong(row));
          case FLOAT -> out.addDouble(values.getDouble(row));
          case DECIMAL, VARCHAR, VARBINARY ->
              out.addBinary(
                  Binary.fromConstantByteArray(
                      values.array(), values.offset(row), values.length(row)));
        }
        out.endField(SCHEMA.getFieldName(field), field);
      }
      out.endMessage();
    }
  }
}
