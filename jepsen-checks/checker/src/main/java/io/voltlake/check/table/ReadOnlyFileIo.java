package io.voltlake.check.table;

import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Kernel's view of a {@link Storage}. Every write is refused. */
final class ReadOnlyFileIo implements FileIO {
  private final Storage storage;

  ReadOnlyFileIo(Storage storage) {
    this.storage = storage;
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
    int slash = path.lastIndexOf('/');
    List<FileStatus> files = storage.list(path.substring(0, slash), path.substring(slash + 1));
    return Utils.toCloseableIterator(files.iterator());
  }

  @Override
  public FileStatus getFileStatus(String path) throws IOException {
    return storage.status(path);
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  @Override
  public InputFile newInputFile(String path, long size) {
    return new WindowedFile(storage, path, size);
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public boolean mkdirs(String path) {
    throw refusal(path);
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw refusal(path);
  }

  @Override
  public boolean delete(String path) {
    throw refusal(path);
  }

  @Override
  public void copyFileAtomically(String source, String target, boolean overwrite) {
    throw refusal(target);
  }

  private static UnsupportedOperationException refusal(String path) {
    return new UnsupportedOperationException("The checker never writes to a table: " + path);
  }
}
