package io.voltlake.sink.delta;

import io.delta.storage.CloseableIterator;
import io.delta.storage.LogStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Connects delta-standalone to a {@link PinnedLog}. Public because the library creates it. */
public final class PutIfAbsentLogStore extends LogStore {
  /** A lost race. On the usual FileAlreadyExistsException, the library would retry by itself. */
  static final class VersionTaken extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final PinnedLog log;

  public PutIfAbsentLogStore(Configuration configuration) {
    super(configuration);
    this.log = (PinnedLog) configuration;
  }

  @Override
  public CloseableIterator<String> read(Path path, Configuration unused) throws IOException {
    if (LogFiles.versionOf(path.getName()).isEmpty()) {
      throw new FileNotFoundException(path.getName()); // It asks for _last_checkpoint.
    }
    Iterator<String> lines = log.summary().iterator();
    return new CloseableIterator<>() {
      @Override
      public boolean hasNext() {
        return lines.hasNext();
      }

      @Override
      public String next() {
        return lines.next();
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void write(Path path, Iterator<String> actions, Boolean overwrite, Configuration unused)
      throws IOException {
    StringBuilder entry = new StringBuilder();
    actions.forEachRemaining(action -> entry.append(action).append('\n'));
    if (!log.write(entry.toString())) {
      throw new VersionTaken();
    }
  }

  @Override
  public Iterator<FileStatus> listFrom(Path path, Configuration unused) {
    return IntStream.range(0, log.length())
        .mapToObj(version -> new Path(path.getParent(), LogFiles.prefix(version) + ".json"))
        .map(entry -> new FileStatus(1, false, 1, 1, 0, entry))
        .iterator();
  }

  @Override
  public Path resolvePathOnPhysicalStorage(Path path, Configuration unused) {
    return path;
  }

  @Override
  public Boolean isPartialWriteVisible(Path path, Configuration unused) {
    return false;
  }
}
