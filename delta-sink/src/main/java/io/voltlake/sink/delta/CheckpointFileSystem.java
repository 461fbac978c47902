package io.voltlake.sink.delta;

import io.voltlake.sink.parquet.ObjectReader;
import io.voltlake.sink.storage.ObjectStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * Lets delta-standalone read a {@link PinnedLog}'s checkpoint, for which it bypasses the log store.
 * It cannot write. Public because it is created by name.
 */
public final class CheckpointFileSystem extends FileSystem {
  static final Path TABLE = new Path(PinnedLog.SCHEME + ":///table");

  static FileStatus status(Path directory, ObjectStore.Entry file) {
    return new FileStatus(
        file.size(),
        false,
        1,
        file.size(),
        file.modifiedMillis(),
        new Path(directory, file.name()));
  }

  @Override
  public void initialize(URI name, Configuration configuration) {
    setConf(configuration);
  }

  @Override
  public URI getUri() {
    return URI.create(PinnedLog.SCHEME + ":///");
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    if (LogFiles.versionOf(path.getName()).isEmpty()) {
      return new FileStatus(0, true, 1, 0, 0, path);
    }
    return ((PinnedLog) getConf())
        .files().stream()
            .filter(file -> file.name().equals(path.getName()))
            .map(file -> status(path.getParent(), file))
            .findAny()
            .orElseThrow(() -> new FileNotFoundException(path.getName()));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    return new FileStatus[] {getFileStatus(path)};
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    ObjectStore store = ((PinnedLog) getConf()).store();
    ObjectReader reader =
        new ObjectReader(
            store, LogFiles.DIRECTORY + "/" + path.getName(), getFileStatus(path).getLen());
    return new FSDataInputStream(new Input(reader));
  }

  @Override
  public Path getWorkingDirectory() {
    return TABLE;
  }

  @Override
  public void setWorkingDirectory(Path directory) {
    throw readOnly();
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress) {
    throw readOnly();
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) {
    throw readOnly();
  }

  @Override
  public boolean rename(Path from, Path to) {
    throw readOnly();
  }

  @Override
  public boolean delete(Path path, boolean recursive) {
    throw readOnly();
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) {
    throw readOnly();
  }

  private static UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException("only the log store may write");
  }

  private static final class Input extends FSInputStream {
    private final ObjectReader reader;

    Input(ObjectReader reader) {
      this.reader = reader;
    }

    @Override
    public void seek(long position) {
      reader.seek(position);
    }

    @Override
    public long getPos() {
      return reader.getPos();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }

    @Override
    public int read() throws IOException {
      return reader.read();
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      return reader.read(target, offset, length);
    }
  }
}
