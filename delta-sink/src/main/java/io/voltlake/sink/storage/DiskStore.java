package io.voltlake.sink.storage;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A directory as a store: write a hidden file, fsync, link or rename it, fsync the directory. */
public final class DiskStore implements ObjectStore {
  /** Ends the names of files still being written. Vacuum removes those that a crash leaves. */
  public static final String PARTIAL_SUFFIX = ".partial";

  private static final Set<String> PERMANENT_REASONS =
      Set.of(
          "Permission denied",
          "Not a directory",
          "Read-only file system",
          "Operation not permitted",
          "Operation not supported");

  private final Path root;
  private final Set<Path> durableDirectories = ConcurrentHashMap.newKeySet();
  private volatile boolean rootExisted;

  public DiskStore(Path root) {
    this.root = root.toAbsolutePath().normalize();
  }

  @Override
  public String uri(String key) {
    return root.resolve(key).toString();
  }

  @Override
  public Optional<Path> localPath(String key) {
    return Optional.of(root.resolve(key));
  }

  @Override
  public ObjectStore at(String directory) {
    return new DiskStore(root.resolve(directory));
  }

  @Override
  public Optional<byte[]> read(String key) throws IOException {
    try {
      return Optional.of(Files.readAllBytes(resolve(key)));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure("read", resolve(key), e);
    }
  }

  @Override
  public byte[] read(String key, long offset, int length) throws IOException {
    try (FileChannel channel = FileChannel.open(resolve(key))) {
      byte[] bytes = new byte[length];
      if (Channels.newInputStream(channel.position(offset)).readNBytes(bytes, 0, length) < length) {
        throw new EOFException("the file is cut short");
      }
      return bytes;
    } catch (NoSuchFileException absent) {
      throw new NoSuchFileException(uri(key), null, "no such file");
    } catch (IOException e) {
      throw failure("read", resolve(key), e);
    }
  }

  @Override
  public boolean putIfAbsent(String key, byte[] content) throws IOException {
    try (PartialFile file = new PartialFile(resolve(key))) {
      file.write(content);
      return file.link() || Arrays.equals(read(key).orElse(null), content);
    }
  }

  @Override
  public void put(String key, byte[] content) throws IOException {
    try (Upload upload = upload(key)) {
      upload.write(content);
      upload.finish();
    }
  }

  @Override
  public Upload upload(String key) throws IOException {
    return new PartialFile(resolve(key));
  }

  @Override
  public void delete(String key) throws IOException {
    Path file = resolve(key);
    attempt("delete", file, () -> Files.deleteIfExists(file));
  }

  @Override
  @SuppressWarnings("StreamResourceLeak") // The try below closes it.
  public void list(String directory, String after, Visitor visitor) throws IOException {
    Path path = resolve(directory);
    if (Files.notExists(path)) {
      return;
    }
    try (DirectoryStream<Path> children =
        attempt("list", path, () -> Files.newDirectoryStream(path))) {
      for (Path child : children) {
        Entry entry = child.getFileName().toString().compareTo(after) > 0 ? describe(child) : null;
        if (entry != null) {
          visitor.visit(entry);
        }
      }
    }
  }

  @Override
  public void close() {}

  /** Links are not followed, so that a walk never leaves the root. */
  private static @Nullable Entry describe(Path file) throws IOException {
    try {
      BasicFileAttributes about =
          Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      return new Entry(
          file.getFileName().toString(),
          about.isDirectory(),
          about.size(),
          about.lastModifiedTime().toMillis());
    } catch (NoSuchFileException deletedMeanwhile) {
      return null;
    }
  }

  private Path resolve(String key) throws IOException {
    try {
      Path path = root.resolve(key).normalize();
      if (!path.startsWith(root)) {
        throw new StoreRefusal(key + " is outside " + root);
      }
      return path;
    } catch (InvalidPathException e) {
      throw new StoreRefusal(explain(e));
    }
  }

  static String explain(InvalidPathException e) {
    return "%s is not a valid path: %s. Names beyond ASCII need a UTF-8 locale, such as LC_ALL=C.UTF-8."
        .formatted(e.getInput(), e.getReason());
  }

  /**
   * Creates a directory and syncs its parent. One that exists is synced too, once, because the
   * process that created it may have died before doing so.
   */
  private void makeDurable(Path directory) throws IOException {
    Path parent = directory.getParent();
    boolean exists = Files.isDirectory(directory);
    if (parent == null
        || (exists && (durableDirectories.contains(directory) || !directory.startsWith(root)))) {
      return;
    } else if (!exists && rootExisted && directory.equals(root)) {
      // What we wrote into a new directory would be in the way, or hidden, when the real one
      // returns.
      throw new NoSuchFileException(root.toString(), null, "its directory was removed, or is away");
    }
    makeDurable(parent);
    Files.createDirectories(directory);
    if (Files.isReadable(parent)) {
      sync(parent);
    }
    if (durableDirectories.size() > 1000) {
      durableDirectories.clear();
    }
    durableDirectories.add(directory);
    if (directory.equals(root)) {
      rootExisted = true;
    }
  }

  private static void sync(Path directory) throws IOException {
    try (FileChannel channel = FileChannel.open(directory)) {
      channel.force(true);
    }
  }

  private static <T> T attempt(String verb, Path file, Step<T> step) throws IOException {
    try {
      return step.run();
    } catch (IOException e) {
      throw failure(verb, file, e);
    }
  }

  private static IOException failure(String verb, Path file, IOException cause) {
    String reason =
        cause instanceof FileSystemException known ? known.getReason() : cause.getMessage();
    if (cause instanceof AccessDeniedException) {
      reason = "Permission denied";
    } else if (cause instanceof FileAlreadyExistsException
        || cause instanceof NotDirectoryException) {
      reason = "Not a directory";
    } else if (reason == null) {
      reason = cause.toString();
    }
    String message = "%s: cannot %s: %s. ".formatted(file, verb, reason);
    return PERMANENT_REASONS.contains(reason)
        ? new StoreRefusal(
            message + "Check the path, its permissions, and that it allows hard links.")
        : new IOException(message + "Check the disk's free space and mount.", cause);
  }

  private interface Step<T> {
    T run() throws IOException;
  }

  private final class PartialFile extends Upload {
    private final Path target;
    private final Path directory;
    private final Path partial;
    private final FileChannel channel;
    private final OutputStream out;

    PartialFile(Path target) throws IOException {
      this.target = target;
      this.directory = requireNonNull(target.getParent());
      this.partial = directory.resolve("." + UUID.randomUUID() + PARTIAL_SUFFIX);
      try {
        makeDurable(directory);
        this.channel =
            FileChannel.open(partial, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
      } catch (IOException e) {
        throw failure("write", target, e);
      }
      this.out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 15);
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try {
        out.write(bytes, offset, length);
      } catch (IOException e) {
        throw failure("write", target, e);
      }
    }

    @Override
    public void finish() throws IOException {
      publish(() -> Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE));
    }

    /** A hard link fails if the name is taken, where a rename would replace it. */
    boolean link() throws IOException {
      return publish(
          () -> {
            try {
              Files.createLink(target, partial);
              return true;
            } catch (FileAlreadyExistsException taken) {
              return false;
            }
          });
    }

    private <T> T publish(Step<T> giveName) throws IOException {
      return attempt(
          "write",
          target,
          () -> {
            out.flush();
            channel.force(true);
            T result = giveName.run();
            sync(directory);
            return result;
          });
    }

    @Override
    public void close() throws IOException {
      channel.close();
      Files.deleteIfExists(partial);
    }
  }
}
