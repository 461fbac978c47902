package io.voltlake.sink.cut.table;

import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Rewrite;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableLog;
import io.voltlake.sink.commit.TableSpec;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.table.TableHandle;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The published cuts. A search reads the table afresh, and opens only the files whose times can
 * matter. Whoever does not publish cuts must open the table as a guest, or it would fence off the
 * publisher.
 */
public final class CutTable {
  /** The name under which a lake knows the table. */
  public static final String NAME = new TableId("voltlake", TableId.Kind.CUTS).name();

  /** Its directory in the lake, and its name for analysts. */
  public static final String DIRECTORY = "voltlake_cuts";

  /** How long a cut that is not permanent stays, at least. */
  public static final Duration RECENT = Duration.ofHours(1);

  private static final int ATTEMPTS = 20;

  private final TableHandle table;

  /** {@code table} is the lake's table {@link #NAME}, which need not exist yet. */
  public CutTable(TableHandle table) {
    this.table = table;
  }

  public Optional<Cut> newest() throws IOException {
    return lastBefore(Long.MAX_VALUE);
  }

  /** The newest cut that is complete through a time no later than this. */
  public Optional<Cut> lastAtOrBefore(Instant time) throws IOException {
    return lastBefore(CutRows.micros(time) + 1);
  }

  /** The oldest cut that holds every transaction committed before this time. */
  public Optional<Cut> firstThrough(Instant time) throws IOException {
    long from = CutRows.micros(time);
    List<DataFile> files = files(range -> range.latest() >= from);
    // A file that lies wholly after the time has an answer, so later files cannot have a better
    // one.
    long bound =
        files.stream()
            .map(DataFile::identities)
            .filter(range -> range.earliest() > from + 1000)
            .mapToLong(IdentityRange::latest)
            .min()
            .orElse(Long.MAX_VALUE);
    return best(
        files.stream().filter(file -> file.identities().earliest() <= bound).toList(),
        cut -> !cut.completeThrough().isBefore(time),
        Comparator.comparingLong(Cut::number).reversed());
  }

  private Optional<Cut> lastBefore(long micros) throws IOException {
    List<DataFile> files = files(range -> range.earliest() < micros);
    long bound =
        files.stream()
            .map(DataFile::identities)
            .filter(range -> range.latest() < micros)
            .mapToLong(IdentityRange::earliest)
            .max()
            .orElse(Long.MIN_VALUE);
    return best(
        files.stream().filter(file -> file.identities().latest() >= bound).toList(),
        cut -> CutRows.micros(cut.completeThrough()) < micros,
        Comparator.comparingLong(Cut::number));
  }

  /** A cut as it is stored. Unlike the other calls, this goes by the table as last read. */
  public Optional<Cut> stored(Cut cut) throws IOException {
    return best(
        files(mayHold(cut), false),
        row -> row.number() == cut.number(),
        Comparator.comparingLong(Cut::number));
  }

  private static Predicate<IdentityRange> mayHold(Cut cut) {
    long time = CutRows.micros(cut.completeThrough());
    return range -> range.earliest() <= time && time <= range.latest();
  }

  /** Creates the table with no cut, unless it exists. */
  public void create() throws IOException {
    append(List.of());
  }

  /** Commits a cut. A failure leaves it open whether it was committed. */
  public void append(Cut cut) throws IOException {
    append(List.of(cut));
  }

  private void append(List<Cut> cuts) throws IOException {
    Batch batch = new Batch(NAME, List.of(CutRows.encode(cuts)), Map.of(), Batch.INCOMPLETE);
    table.withCommitter(committer -> committer.append(List.of(batch)));
  }

  /** Records which version of a stream's mirror equals a cut. It may be done again safely. */
  public void recordMirrorVersion(Cut cut, String stream, long version) throws IOException {
    OptionalLong recorded = OptionalLong.of(version);
    if (cut.of(stream).stream().allMatch(position -> position.mirrorVersion().equals(recorded))) {
      return; // An idle stream's cut is published with the version of the cut before it.
    }
    rewrite(
        mayHold(cut),
        row ->
            Optional.of(
                row.number() == cut.number() && !row.of(stream).isEmpty()
                    ? row.withPositions(List.of(row.positions().get(0).withMirrorVersion(recorded)))
                    : row));
  }

  /**
   * Removes the cuts that are neither permanent nor within {@link #RECENT} of the newest.
   *
   * @param thinnedThrough what the last call returned, so that older files need not be read
   * @return the time through which the table is now thinned
   */
  public Instant thin(Cut newest, Instant thinnedThrough) throws IOException {
    Instant before = newest.completeThrough().minus(RECENT);
    rewrite(
        range ->
            range.earliest() < CutRows.micros(before)
                && range.latest() >= CutRows.micros(thinnedThrough),
        row ->
            Optional.of(row)
                .filter(cut -> cut.permanent() || !cut.completeThrough().isBefore(before)));
    return before;
  }

  /** Of the wanted cuts in some files, the greatest. Only that one is held in memory. */
  private Optional<Cut> best(List<DataFile> files, Predicate<Cut> wanted, Comparator<Cut> order)
      throws IOException {
    List<Cut> rows = new ArrayList<>();
    read(
        files,
        block -> {
          for (Cut row : CutRows.decode(block).stream().filter(wanted).toList()) {
            int rank = rows.isEmpty() ? 0 : order.compare(row, rows.get(0));
            if (rank > 0) {
              rows.clear();
            }
            if (rank >= 0) {
              rows.add(row);
            }
          }
        });
    List<Cut.Position> positions = rows.stream().map(row -> row.positions().get(0)).toList();
    return rows.stream().findFirst().map(row -> row.withPositions(positions));
  }

  /** Changes or drops rows in the files chosen. Compaction can void that, so it is tried again. */
  private void rewrite(Predicate<IdentityRange> chosen, Function<Cut, Optional<Cut>> change)
      throws IOException {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      List<DataFile> files = files(chosen);
      if (files.isEmpty()) {
        return;
      }
      TableState state = table.snapshot();
      List<NewFile> added = copy(state, files, change);
      if (table.rewrite(
          new Rewrite(
              Change.Purpose.REVISE, CutRows.SCHEMA, CutRows.SCHEMA, files, added, Map.of()))) {
        return;
      }
    }
    throw new IOException(
        table.store().uri("") + ": others kept replacing its files. It will be tried again.");
  }

  private List<NewFile> copy(
      TableState state, List<DataFile> files, Function<Cut, Optional<Cut>> change)
      throws IOException {
    List<DataFile> oldestFirst = new ArrayList<>(files);
    oldestFirst.sort(Comparator.comparingLong(file -> file.identities().earliest()));
    long[] written = {0};
    try (DataFiles.Writer writer = table.createFile(state.definition(), null)) {
      read(
          oldestFirst,
          block -> {
            List<Cut> kept =
                CutRows.decode(block).stream().flatMap(row -> change.apply(row).stream()).toList();
            if (!kept.isEmpty()) {
              writer.write(CutRows.encode(kept));
              written[0] += kept.size();
            }
          });
      return written[0] == 0 ? List.of() : List.of(writer.finish());
    }
  }

  private void read(List<DataFile> files, DataFiles.BlockConsumer rows) throws IOException {
    for (DataFile file : files) {
      table.files().read(file, CutRows.SCHEMA, range -> true, rows);
    }
  }

  private List<DataFile> files(Predicate<IdentityRange> wanted) throws IOException {
    return files(wanted, true);
  }

  /** Reading needs no right to write, so the table may be bound to any source. */
  private List<DataFile> files(Predicate<IdentityRange> wanted, boolean catchUp)
      throws IOException {
    return table.withCommitter(
        committer -> {
          TableLog log = committer.table().log();
          if (catchUp) {
            log.catchUp();
          }
          Optional<TableState> state = log.state();
          Optional<String> problem = state.flatMap(CutTable::whyNotCuts);
          if (problem.isPresent()) {
            throw Refusal.incompatible(log.location() + ": " + problem.get());
          }
          return state.stream()
              .flatMap(found -> found.files().values().stream())
              .filter(file -> wanted.test(file.identities()))
              .toList();
        });
  }

  private static Optional<String> whyNotCuts(TableState state) {
    return TableId.of(state.definition()).kind() == TableId.Kind.CUTS
        ? TableSpec.whyUnreadable(state)
        : Optional.of("cuts need this name, but another table has it. Move that table.");
  }
}
