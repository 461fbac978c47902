package io.voltlake.sink.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.delta.storage.CloseableIterator;
import io.delta.storage.LogStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** delta-standalone's way to a {@link PinnedLog}. Public because it is created by name. */
public final class PutIfAbsentLogStore extends LogStore {
  /** Not the FileAlreadyExistsException of the contract, on which the library retries blindly. */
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
    String text = new String(log.read(versionOf(path)), UTF_8);
    Iterator<String> lines = text.lines().filter(line -> !line.isBlank()).iterator();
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
    if (!log.write(versionOf(path), entry.toString().getBytes(UTF_8))) {
      throw new VersionTaken();
    }
  }

  /** The only other file that it asks for is _last_checkpoint, which the listing makes needless. */
  private static long versionOf(Path path) throws FileNotFoundException {
    return LogFiles.versionOf(path.getName())
        .orElseThrow(() -> new FileNotFoundException(path.getName()));
  }

  @Override
  public Iterator<FileStatus> listFrom(Path path, Configuration unused) {
    return log.files().stream()
        .map(file -> CheckpointFileSystem.status(path.getParent(), file))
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
