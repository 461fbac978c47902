package io.voltlake.check.table;

import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** Checks the CRCs of a file's pages. Kernel does not, so a flipped bit would read as a value. */
final class PageChecksums {
  private PageChecksums() {}

  static void verify(Storage storage, FileStatus logged) throws IOException {
    long size = storage.status(logged.getPath()).getSize();
    if (size != logged.getSize()) {
      throw new IOException("it has " + size + " bytes, and the log says " + logged.getSize());
    }
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .usePageChecksumVerification(true)
            .build();
    InputFile file = new ParquetInput(new WindowedFile(storage, logged.getPath(), size));
    try (ParquetFileReader reader = ParquetFileReader.open(file, options)) {
      PageReadStore group;
      while ((group = reader.readNextRowGroup()) != null) {
        group.close();
      }
    }
  }

  private record ParquetInput(WindowedFile file) implements InputFile {
    @Override
    public long getLength() {
      return file.length();
    }

    @Override
    public SeekableInputStream newStream() throws IOException {
      var bytes = file.newStream();
      return new DelegatingSeekableInputStream(bytes) {
        @Override
        public long getPos() throws IOException {
          return bytes.getPos();
        }

        @Override
        public void seek(long position) throws IOException {
          bytes.seek(position);
        }
      };
    }

    @Override
    public String toString() {
      return file.path();
    }
  }
}
