package io.voltlake.sink.table;

import static java.util.Objects.requireNonNull;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.Checksum;
import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.Partitioning;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableState;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes rows out of a table, or changes their values, beside ingest and compaction. It copies each
 * file that is affected, and swaps the copies in with the table's checksum brought up to date. A
 * crash leaves at worst orphans for vacuum. Erasure, expiry and hashing are each one {@link
 * Editor}.
 */
public final class Revision {
  private static final int MAX_LOST_RACES = 50;

  /** What to do to the rows. */
  public interface Editor {
    /** Whether a file has anything to change. */
    boolean touches(DataFile file, TableDefinition table) throws IOException;

    /** The rows that stay, as they will be. It may see a row again after a lost race. */
    Block edit(Block rows) throws IOException;

    /** Makes durable whatever must be there before the rows seen so far are changed. */
    default void beforeCommit() throws IOException {}

    /** The table's definition afterwards. */
    default TableDefinition define(TableDefinition table) {
      return table;
    }

    /** Whether rows may belong to another partition of the table afterwards. */
    default boolean changesPartitions() {
      return false;
    }

    /**
     * Slots to commit with the swap. It runs in the table's turn, on the version to be followed.
     */
    default Map<String, Long> slots(Committer committer, Swap swap) throws IOException {
      return Map.of();
    }
  }

  /** One commit's files, and how many rows fewer readers then see. */
  public record Swap(List<DataFile> removed, List<NewFile> added, long rowsRemoved) {}

  /** What stands in for one file. */
  private static final class Copy {
    final List<NewFile> files = new ArrayList<>();
    long rowsRead;
    long rowsRemoved;
    long checksumChange;
  }

  /** Copies are good for as long as this stays the same. */
  private record Basis(Schema columns, long checksumSince) {
    static Basis of(TableState state) {
      return new Basis(state.definition().schema(), Checksum.since(state.slots()));
    }
  }

  private final TableHandle table;
  private final Change.Purpose purpose;
  private final Editor editor;

  // Kept across attempts, so that a race with compaction costs only the files that it merged.
  private final Set<DataFile> untouched = new HashSet<>();
  private final Map<DataFile, Copy> copies = new HashMap<>();
  private @Nullable Basis basis;
  private long rowsRemoved;
  private long filesReplaced;

  public Revision(TableHandle table, Change.Purpose purpose, Editor editor) {
    this.table = table;
    this.purpose = purpose;
    this.editor = editor;
  }

  public long rowsRemoved() {
    return rowsRemoved;
  }

  public long filesReplaced() {
    return filesReplaced;
  }

  /** Changes every file in one commit. */
  public Revision inOneCommit() throws IOException {
    return inCommitsOf(Long.MAX_VALUE);
  }

  /** Commits after about so many bytes of files, since a short piece seldom loses a race. */
  public Revision inCommitsOf(long bytes) throws IOException {
    for (int lostRaces = 0; lostRaces < MAX_LOST_RACES; ) {
      TableState state = table.refresh();
      Optional<List<DataFile>> piece = copyPiece(state, bytes);
      if (piece.isEmpty() || !commit(state, piece.get())) {
        lostRaces++;
      } else if (piece.get().isEmpty() || bytes == Long.MAX_VALUE) {
        return this;
      } else {
        lostRaces = 0;
      }
    }
    throw new IOException(
        table.store().uri("")
            + ": its files keep being rewritten. Stop whatever compacts it, and run this again.");
  }

  /** One attempt to change every file of a version. False if it lost a race. */
  public boolean tryOn(TableState state) throws IOException {
    Optional<List<DataFile>> files = copyPiece(state, Long.MAX_VALUE);
    return files.isPresent() && commit(state, files.get());
  }

  /** The files that were copied. Empty if one was replaced and deleted while we read it. */
  private Optional<List<DataFile>> copyPiece(TableState state, long bytes) throws IOException {
    if (!Basis.of(state).equals(basis)) {
      basis = Basis.of(state);
      untouched.clear();
      copies.clear();
    }
    copies.values().removeIf(copy -> isFencedOff(copy.files, state));
    List<DataFile> piece = new ArrayList<>();
    long size = 0;
    for (DataFile file : state.files().values()) {
      try {
        if (size < bytes && !untouched.contains(file) && copyIfTouched(file, state)) {
          piece.add(file);
          size += file.size();
        }
      } catch (NoSuchFileException missing) {
        if (isLive(file, table.refresh())) {
          throw missing;
        }
        return Optional.empty();
      }
    }
    return Optional.of(piece);
  }

  private boolean copyIfTouched(DataFile file, TableState state) throws IOException {
    if (copies.containsKey(file)) {
      return true;
    } else if (!editor.touches(file, state.definition())) {
      untouched.add(file);
      return false;
    } else if (!state.definition().foreignColumns().isEmpty()) {
      throw Refusal.incompatible(
          "%s: another engine added the columns %s, whose values a rewrite would lose. Drop them with that engine."
              .formatted(table.store().uri(""), state.definition().foreignColumns()));
    }
    copies.put(file, copy(file, state));
    return true;
  }

  /** Rows that a deletion vector has marked are left behind too. */
  private Copy copy(DataFile file, TableState state) throws IOException {
    Copy copy = new Copy();
    BitSet marked =
        file.deletionVector() == null ? new BitSet() : table.files().readDeletionVector(file);
    try (Output output = new Output(editor.define(state.definition()), file)) {
      table
          .files()
          .read(
              file,
              state.definition().schema(),
              range -> true,
              block -> {
                BitSet live =
                    marked.isEmpty()
                        ? new BitSet()
                        : marked.get((int) copy.rowsRead, (int) copy.rowsRead + block.rows());
                live.flip(0, block.rows());
                Block before = block.select(live);
                Block after = editor.edit(before);
                copy.rowsRead += block.rows();
                copy.rowsRemoved += before.rows() - after.rows();
                copy.checksumChange +=
                    Checksum.of(after, state.slots()) - Checksum.of(before, state.slots());
                output.write(after);
              });
      if (file.rows() > 0 && file.rows() != copy.rowsRead) {
        throw new IOException(
            "%s: the file has %d rows, but the log says %d. Restore it from a backup."
                .formatted(table.store().uri(file.key()), copy.rowsRead, file.rows()));
      }
      for (DataFiles.Writer writer : output.writers.values()) {
        copy.files.add(writer.finish());
      }
    }
    return copy;
  }

  private boolean commit(TableState planned, List<DataFile> removed) throws IOException {
    if (removed.isEmpty() && editor.define(planned.definition()).equals(planned.definition())) {
      return true;
    }
    editor.beforeCommit();
    List<Copy> made = removed.stream().map(file -> requireNonNull(copies.get(file))).toList();
    Swap swap =
        new Swap(
            removed,
            made.stream().flatMap(copy -> copy.files.stream()).toList(),
            made.stream().mapToLong(copy -> copy.rowsRemoved).sum());
    long checksumChange = made.stream().mapToLong(copy -> copy.checksumChange).sum();
    boolean committed =
        table.withCommitter(
            committer -> committer.commit(state -> plan(committer, state, swap, checksumChange)));
    if (committed) {
      rowsRemoved += swap.rowsRemoved();
      filesReplaced += removed.size();
      removed.forEach(copies::remove);
    }
    return committed;
  }

  private Optional<Change> plan(
      Committer committer, TableState state, Swap swap, long checksumChange) throws IOException {
    TableDefinition after = editor.define(state.definition());
    boolean retypes = !after.schema().equals(state.definition().schema());
    if (!Basis.of(state).equals(basis)
        || !swap.removed().stream().allMatch(file -> isLive(file, state))
        || isFencedOff(swap.added(), state)
        || (retypes && state.files().size() != swap.removed().size())) {
      return Optional.empty();
    }
    Map<String, Long> slots = new HashMap<>(editor.slots(committer, swap));
    slots.putAll(Checksum.changedBy(checksumChange, state.slots()));
    return Optional.of(new Change(purpose, after, swap.added(), swap.removed(), slots));
  }

  /** A file whose deletion vector has changed is another file. */
  private static boolean isLive(DataFile file, TableState state) {
    return file.equals(state.files().get(file.key()));
  }

  private static boolean isFencedOff(List<NewFile> files, TableState state) {
    return files.stream().anyMatch(file -> file.createdMillis() < state.vacuumHorizon());
  }

  /** Opens a file only once there is a row for it. The key is the partition, with "" for null. */
  private final class Output implements Closeable {
    private final Map<String, DataFiles.Writer> writers = new TreeMap<>();
    private final TableDefinition definition;
    private final String samePartition;

    Output(TableDefinition definition, DataFile source) {
      this.definition = definition;
      this.samePartition = Objects.requireNonNullElse(source.partitionValue(), "");
    }

    void write(Block rows) throws IOException {
      Map<String, BitSet> groups = new HashMap<>();
      Partitioning layout = editor.changesPartitions() ? definition.partitioning() : null;
      for (int row = 0; row < rows.rows(); row++) {
        groups
            .computeIfAbsent(
                layout == null ? samePartition : layout.valueOf(rows, row), any -> new BitSet())
            .set(row);
      }
      for (Map.Entry<String, BitSet> group : groups.entrySet()) {
        DataFiles.Writer writer = writers.get(group.getKey());
        if (writer == null) {
          writer = table.createFile(definition, group.getKey().isEmpty() ? null : group.getKey());
          writers.put(group.getKey(), writer);
        }
        writer.write(rows.select(group.getValue()));
      }
    }

    @Override
    public void close() throws IOException {
      for (DataFiles.Writer writer : writers.values()) {
        writer.close();
      }
    }
  }
}
