package io.voltlake.sink.mirror;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.parquet.Compression;
import io.voltlake.sink.parquet.ParquetFiles;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The pages that a sync has read, kept under the mirror where no reader looks. A sync is a chain of
 * numbered notes, each created with put-if-absent. A process can therefore go on where another
 * stopped, and two that work at once still build one chain.
 */
final class Staging {
  private static final String DIRECTORY = "_voltlake/sync";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern NAME = Pattern.compile("(?:volt-)?(\\d{1,18})-.*");

  /**
   * How a sync began.
   *
   * @param from a position from before the first page
   * @param inStep whether the mirror was believed right at that position
   * @param rewinds see {@link StreamView#rewindsUpTo}
   * @param source the text of the {@link MirroredTable}, which must not change during the sync
   */
  record Start(
      Position from,
      boolean inStep,
      long rewinds,
      String source,
      Map<String, ColumnType> columns,
      List<String> key) {
    Layout layout() {
      return new Layout(
          columns.entrySet().stream()
              .map(each -> new Column(each.getKey(), each.getValue()))
              .toList(),
          key);
    }
  }

  /**
   * A file of pages.
   *
   * @param bookmark see {@link Pager#bookmark}; in Base64
   * @param end in the last part only, a position from after the last page
   */
  record Part(String path, long size, long rows, String bookmark, @Nullable Position end) {}

  private final ObjectStore store;
  private final DataFiles files;
  private final long id;
  private final Start start;
  private final List<Part> parts = new ArrayList<>();

  private Staging(ObjectStore store, long id, Start start) {
    this.store = store;
    this.files = new ParquetFiles(store, Compression.SNAPPY);
    this.id = id;
    this.start = start;
  }

  /** Writes a sync's first note, unless someone has taken the id. */
  static boolean begin(ObjectStore mirror, long id, Start start) throws IOException {
    return mirror.at(DIRECTORY).putIfAbsent(note(id, 0), JSON.writeValueAsBytes(start));
  }

  /** Empty if the sync's files were removed. */
  static Optional<Staging> open(ObjectStore mirror, long id) throws IOException {
    ObjectStore store = mirror.at(DIRECTORY);
    Optional<byte[]> first = store.read(note(id, 0));
    if (first.isEmpty()) {
      return Optional.empty();
    }
    Staging staging = new Staging(store, id, JSON.readValue(first.get(), Start.class));
    staging.catchUp();
    return Optional.of(staging);
  }

  /** Deletes the files of every sync up to this one. */
  static void clear(ObjectStore mirror, long upTo) throws IOException {
    List<String> old = new ArrayList<>();
    mirror.list(
        DIRECTORY,
        "",
        file -> {
          Matcher name = NAME.matcher(file.name());
          if (name.matches() && Long.parseLong(name.group(1)) <= upTo) {
            old.add(DIRECTORY + "/" + file.name());
          }
        });
    mirror.deleteAll(old);
  }

  private static String note(long id, int number) {
    return id + "-" + number + ".json";
  }

  void catchUp() throws IOException {
    for (Optional<byte[]> next = store.read(note(id, parts.size() + 1));
        next.isPresent();
        next = store.read(note(id, parts.size() + 1))) {
      parts.add(JSON.readValue(next.get(), Part.class));
    }
  }

  long id() {
    return id;
  }

  Start start() {
    return start;
  }

  long rows() {
    return parts.stream().mapToLong(Part::rows).sum();
  }

  byte[] bookmark() {
    return parts.isEmpty()
        ? new byte[0]
        : Base64.getDecoder().decode(parts.get(parts.size() - 1).bookmark());
  }

  /** Present once the whole table has been read. */
  Optional<Position> end() {
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(parts.get(parts.size() - 1).end());
  }

  /** False if another process added a part first, in which case that has been read. */
  boolean add(List<Block> pages, byte[] bookmark, @Nullable Position end) throws IOException {
    TableDefinition definition =
        new TableDefinition(new Schema(start.layout().columns()), List.of(), List.of(), Map.of());
    Part part;
    try (DataFiles.Writer writer = files.create(definition, null, id)) {
      for (Block page : pages) {
        writer.write(page);
      }
      NewFile file = writer.finish();
      part =
          new Part(
              file.path(),
              file.size(),
              file.rows(),
              Base64.getEncoder().encodeToString(bookmark),
              end);
    }
    if (store.putIfAbsent(note(id, parts.size() + 1), JSON.writeValueAsBytes(part))) {
      return parts.add(part);
    }
    catchUp();
    return false;
  }

  /** False if a file is gone. */
  boolean read(DataFiles.BlockConsumer consumer) throws IOException {
    IdentityRange any =
        IdentityRange.of(column -> OptionalLong.empty(), column -> OptionalLong.empty());
    try {
      for (Part part : parts) {
        DataFile file = new DataFile(part.path(), null, part.size(), id, part.rows(), any);
        files.read(file, new Schema(start.layout().columns()), range -> true, consumer);
      }
      return true;
    } catch (NoSuchFileException gone) {
      return false;
    }
  }
}
