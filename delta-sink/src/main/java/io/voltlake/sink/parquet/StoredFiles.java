package io.voltlake.sink.parquet;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.SeekableInputStream;

/** Presents stored objects to Parquet-MR as files. */
final class StoredFiles {
  /** Without Hadoop's defaults, which are slow to parse and of no use here. */
  static final ParquetConfiguration CONFIGURATION =
      new HadoopParquetConfiguration(new Configuration(false));

  /** A parsed footer is many small objects. */
  private static final int HEAP_PER_FOOTER_BYTE = 16;

  private StoredFiles() {}

  static ParquetFileReader open(ObjectStore store, String key, long size) throws IOException {
    return open(store, key, size, new ObjectReader(store, key, size));
  }

  static ParquetFileReader open(ObjectStore store, String key, long size, ObjectReader reader)
      throws IOException {
    ParquetReadOptions options =
        ParquetReadOptions.builder(CONFIGURATION)
            .usePageChecksumVerification(true)
            .withUseHadoopVectoredIo(false)
            .build();
    long footerHeap = HEAP_PER_FOOTER_BYTE * footerLength(reader, size);
    if (!HeapLimit.allows(footerHeap)) {
      throw HeapLimit.refusal(
          store.uri(key), "the file has very many row groups and columns", footerHeap);
    }
    return ParquetFileReader.open(new Input(reader, key, size), options);
  }

  /** A file ends with this length and four letters. 0 if it is absurd, which Parquet-MR reports. */
  static long footerLength(ObjectReader reader, long size) throws IOException {
    if (size < Long.BYTES) {
      return 0;
    }
    reader.seek(size - Long.BYTES);
    long length = BytesUtils.readIntLittleEndian(reader);
    return length < size ? length : 0;
  }

  /** Parquet-MR reports a damaged file with unchecked exceptions that do not name it. */
  static IOException damaged(ObjectStore store, String key, RuntimeException cause) {
    return new IOException(
        "%s: not a whole Parquet file (%s). Restore it from a backup."
            .formatted(store.uri(key), cause),
        cause);
  }

  static SeekableInputStream seekable(ObjectReader reader) {
    return new DelegatingSeekableInputStream(reader) {
      @Override
      public long getPos() {
        return reader.getPos();
      }

      @Override
      public void seek(long position) {
        reader.seek(position);
      }
    };
  }

  private record Input(ObjectReader reader, String key, long size) implements InputFile {
    @Override
    public long getLength() {
      return size;
    }

    @Override
    public SeekableInputStream newStream() {
      return seekable(reader);
    }

    @Override
    public String toString() {
      return key;
    }
  }

  /** Counts the bytes of an upload, and leaves finishing or abandoning it to the caller. */
  static final class Output extends PositionOutputStream implements OutputFile {
    private final OutputStream upload;
    private long position;

    Output(OutputStream upload) {
      this.upload = upload;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      upload.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      upload.write(bytes, offset, length);
      position += length;
    }

    @Override
    public PositionOutputStream create(long blockSizeHint) {
      return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return this;
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
