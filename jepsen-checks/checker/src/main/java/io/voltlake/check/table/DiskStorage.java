package io.voltlake.check.table;

import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tables on a local or mounted file system. */
final class DiskStorage implements Storage {
  static final String SCHEME = "file:";

  @Override
  public List<FileStatus> list(String folder, String firstName) throws IOException {
    List<String> names;
    try (Stream<Path> entries = Files.list(local(folder))) {
      names =
          entries
              .map(entry -> entry.getFileName().toString())
              .filter(name -> name.compareTo(firstName) >= 0)
              .sorted()
              .toList();
    } catch (IOException e) {
      throw translated(folder, e);
    }
    List<FileStatus> files = new ArrayList<>();
    for (String name : names) {
      statusIfStillThere(folder + "/" + name).ifPresent(files::add);
    }
    return files;
  }

  private Optional<FileStatus> statusIfStillThere(String path) throws IOException {
    try {
      return Optional.of(status(path));
    } catch (FileNotFoundException removedSinceListing) {
      return Optional.empty();
    }
  }

  @Override
  public FileStatus status(String path) throws IOException {
    try {
      BasicFileAttributes file = Files.readAttributes(local(path), BasicFileAttributes.class);
      return FileStatus.of(path, file.size(), file.lastModifiedTime().toMillis());
    } catch (IOException e) {
      throw translated(path, e);
    }
  }

  @Override
  public byte[] read(String path, long offset, int length) throws IOException {
    try (FileChannel file = FileChannel.open(local(path))) {
      byte[] bytes = new byte[(int) Math.max(0, Math.min(length, file.size() - offset))];
      int read = Channels.newInputStream(file.position(offset)).readNBytes(bytes, 0, bytes.length);
      return read == bytes.length ? bytes : Arrays.copyOf(bytes, read);
    } catch (IOException e) {
      throw translated(path, e);
    }
  }

  private static Path local(String path) throws FileNotFoundException {
    if (!path.startsWith(SCHEME)) {
      throw new FileNotFoundException(path + " is not on the table's file system");
    }
    return Path.of(path.substring(SCHEME.length()));
  }

  private static IOException translated(String path, IOException failure) {
    if (failure instanceof NoSuchFileException
        || failure instanceof NotDirectoryException
        || failure instanceof FileNotFoundException) {
      return new FileNotFoundException(path);
    }
    return new StorageUnavailableException("Cannot read " + path + ": " + failure, failure);
  }
}
