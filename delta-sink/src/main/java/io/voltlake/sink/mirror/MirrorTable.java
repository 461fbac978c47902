package io.voltlake.sink.mirror;

import static java.util.Objects.requireNonNull;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.columns.ColumnSettings;
import io.voltlake.sink.columns.HashRecord;
import io.voltlake.sink.columns.Hasher;
import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DeletionVector;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.Protocol;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.table.Revision;
import io.voltlake.sink.table.TableHandle;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A mirror's Delta table. Every commit is planned on one version, and is dropped if the mirror's
 * files or progress have changed since; the caller then plans again.
 */
final class MirrorTable implements Closeable {
  private final TableHandle handle;
  private final MirrorFiles files;
  private final boolean marksRows;
  private final Set<String> hashed;
  private long committedVersion;

  MirrorTable(TableHandle handle) {
    this.handle = handle;
    this.hashed = ColumnSettings.names(handle.settings(), ColumnSettings.HASH);
    this.files = new MirrorFiles(handle.files());
    this.marksRows = handle.settings().get(MirrorSettings.DELETION_VECTORS);
  }

  TableHandle handle() {
    return handle;
  }

  MirrorFiles files() {
    return files;
  }

  /** Whether old rows are marked in deletion vectors, where otherwise their files are rewritten. */
  boolean marksRows() {
    return marksRows;
  }

  /** The version that the last successful {@link #commit} made. */
  long committedVersion() {
    return committedVersion;
  }

  /** Empty if there is no mirror yet. {@code catchUp} is for a process that does not own it. */
  Optional<TableState> read(boolean catchUp) throws IOException {
    Optional<TableState> state = readEvenInClear(catchUp);
    if (state.isPresent()) {
      MirroredTable.checkHashing(
          TableId.of(state.get().definition()).stream(),
          handle.settings(),
          state.get().definition());
    }
    return state;
  }

  Optional<TableState> readEvenInClear(boolean catchUp) throws IOException {
    return handle.withCommitter(
        committer -> {
          if (catchUp) {
            committer.table().log().catchUp();
          }
          return committer.table().log().state().isEmpty()
              ? Optional.empty()
              : Optional.of(committer.writableState().copy());
        });
  }

  /** Creates the mirror with no rows, unless someone else has just done so. */
  TableState create(Layout layout, Doubt doubt) throws IOException {
    return handle.withCommitter(
        committer -> {
          committer.create(empty -> define(empty, layout), Progress.doubting(doubt));
          return committer.writableState().copy();
        });
  }

  TableDefinition define(TableDefinition current, Layout layout) {
    Map<String, String> properties = new HashMap<>(current.properties());
    properties.put(Layout.KEY, String.join(",", layout.key()));
    if (marksRows) {
      properties.put(Protocol.VECTORS_ENABLED, "true");
    }
    // The log keeps columns in their places and adds new ones last. A definition in another order
    // would never equal the table's, so every commit would change the metadata.
    List<Column> columns = new ArrayList<>(layout.schema().columns());
    columns.sort(
        (one, other) ->
            Integer.compareUnsigned(
                current.schema().positionOf(one.name()),
                current.schema().positionOf(other.name())));
    TableDefinition definition =
        new TableDefinition(new Schema(columns), List.of(), List.of(), properties);
    for (Column column : layout.columns()) {
      if (hashed.contains(column.name())) {
        definition =
            HashRecord.withHashed(definition, column, Hasher.of(handle.settings()).orElseThrow());
      }
    }
    return definition;
  }

  /** Whether the files are not those that our last commit left. */
  static boolean wasChangedByOthers(TableState state) {
    return Progress.of(state).get(Progress.FILES)
        != state.files().values().stream().mapToLong(MirrorTable::fingerprint).sum();
  }

  /** The recorded fingerprint after a swap, which stays wrong if another engine made it so. */
  static long fingerprintAfter(TableState basis, Revision.Swap swap) {
    return Progress.of(basis).get(Progress.FILES)
        - swap.removed().stream().mapToLong(MirrorTable::fingerprint).sum()
        + swap.added().stream().mapToLong(file -> fingerprint(file.path(), null)).sum();
  }

  private static long fingerprint(DataFile file) {
    return fingerprint(file.path(), file.deletionVector());
  }

  private static long fingerprint(String path, @Nullable DeletionVector vector) {
    return Integer.toUnsignedLong(DataFile.keyOf(path).hashCode())
        + (vector == null ? 0 : vector.cardinality());
  }

  /** Commits slots alone, if the mirror's progress is still as the condition wants it. */
  boolean note(Predicate<Progress> condition, Map<String, Long> slots) throws IOException {
    return handle.withCommitter(
        committer ->
            committer.commit(
                state ->
                    condition.test(Progress.of(state))
                        ? Optional.of(
                            new Change(
                                Change.Purpose.MIRROR,
                                state.definition(),
                                List.of(),
                                List.of(),
                                slots))
                        : Optional.empty()));
  }

  /** Exchanges files for others that hold the same rows. */
  boolean swap(
      TableState basis, List<DataFile> removed, SortedFiles added, Map<String, BitSet> marks)
      throws IOException {
    return commit(basis, Layout.of(basis.definition()), removed, added, marks, Map.of());
  }

  /** {@code marks} has all the marked rows of each file, live or added, that gains any. */
  boolean commit(
      TableState basis,
      Layout layout,
      List<DataFile> removed,
      SortedFiles added,
      Map<String, BitSet> marks,
      Map<String, Long> progress)
      throws IOException {
    long created = handle.withCommitter(Committer::creationTime);
    Map<String, DeletionVector> vectors =
        marks.isEmpty() ? Map.of() : handle.files().writeDeletionVectors(marks, created);
    List<NewFile> written = added.written().stream().map(SortedFiles.Written::file).toList();
    long oldest = written.stream().mapToLong(NewFile::createdMillis).reduce(created, Math::min);
    Map<String, Long> slots = new HashMap<>(progress);
    slots.put(Progress.FILES, fingerprintAfter(basis, removed, written, vectors));
    long version =
        handle.withCommitter(
            committer ->
                committer.commit(
                        state ->
                            state.files().equals(basis.files())
                                    && Progress.of(state).equals(Progress.of(basis))
                                    && oldest >= state.vacuumHorizon()
                                ? Optional.of(
                                    new Change(
                                        Change.Purpose.MIRROR,
                                        define(state.definition(), layout),
                                        written,
                                        removed,
                                        slots,
                                        vectors))
                                : Optional.empty())
                    ? committer.state().version()
                    : -1L);
    boolean committed = version >= 0;
    if (committed) {
      committedVersion = version;
      added.handOverTo(files);
      vectors.forEach((path, vector) -> files.remember(vector, requireNonNull(marks.get(path))));
    }
    return committed;
  }

  private static long fingerprintAfter(
      TableState basis,
      List<DataFile> removed,
      List<NewFile> added,
      Map<String, DeletionVector> vectors) {
    Set<DataFile> leaving = new HashSet<>(removed);
    return basis.files().values().stream()
            .filter(file -> !leaving.contains(file))
            .mapToLong(
                file ->
                    fingerprint(
                        file.path(), vectors.getOrDefault(file.path(), file.deletionVector())))
            .sum()
        + added.stream()
            .mapToLong(file -> fingerprint(file.path(), vectors.get(file.path())))
            .sum();
  }

  @Override
  public void close() throws IOException {
    files.close();
  }
}
