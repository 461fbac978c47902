package io.voltlake.sink.mirror;

import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.TableState;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The changes to a mirror's rows that one commit makes. Old rows are marked and new ones collected;
 * at the end, marked files either get deletion vectors or are written again without those rows.
 */
final class Edit implements Closeable {
  private record Searched(MirrorFile file, KeyIndex.Search search) {}

  /** Most keys are in the largest files, so those are asked first. */
  private static final Comparator<Searched> LARGEST_FIRST =
      Comparator.comparingInt(each -> -each.file().keys().rows());

  private final MirrorTable table;
  private final TableState basis;
  private final Layout layout;
  private final boolean startsEmpty;
  private final List<MirrorFile> before;
  private final List<MirrorFile> files;
  private final Queue<MirrorFile> unreached = new PriorityQueue<>(MirrorFile.BY_FIRST_KEY);
  private final List<Searched> reached = new ArrayList<>();
  private final Sorter rows = new Sorter();
  private @Nullable MirrorFile foundIn;
  private int foundRow;

  /** With {@code startsEmpty}, the rows that are put replace all that the mirror has. */
  Edit(MirrorTable table, TableState basis, Layout layout, boolean startsEmpty) throws IOException {
    this.table = table;
    this.basis = basis;
    this.layout = layout;
    this.startsEmpty = startsEmpty;
    this.before = startsEmpty ? List.of() : table.files().of(basis);
    this.files = before.stream().map(MirrorFile::copy).toList();
    unreached.addAll(files);
  }

  boolean startsEmpty() {
    return startsEmpty;
  }

  /** Goes to a key, and returns the search that found its row, if it has one. Keys must rise. */
  KeyIndex.@Nullable Search seek(KeyedRow row) throws IOException {
    while (!unreached.isEmpty() && row.compareKey(unreached.element().keys().firstKey()) >= 0) {
      MirrorFile file = unreached.remove();
      reached.removeIf(passed -> row.compareKey(passed.file().keys().lastKey()) > 0);
      reached.add(new Searched(file, file.keys().search()));
      reached.sort(LARGEST_FIRST);
    }
    byte[] key = row.key();
    for (Searched each : reached) {
      foundRow = each.search().find(key);
      if (foundRow >= 0 && !each.file().marked().get(foundRow)) {
        foundIn = each.file();
        return each.search();
      }
    }
    foundIn = null;
    return null;
  }

  /** Gives the key last sought this row, or none. */
  void put(@Nullable KeyedRow row) throws IOException {
    if (foundIn != null) {
      foundIn.marked().set(foundRow);
    }
    if (row != null) {
      rows.add(row.bytes());
    }
  }

  /**
   * Commits, unless the mirror has changed since this edit began.
   *
   * @param merging the files that a {@link FullMerge} is reading, which must stay
   */
  boolean commit(Map<String, Long> progress, Predicate<MirrorFile> merging) throws IOException {
    Set<String> rewritten = toRewrite(merging);
    Map<String, BitSet> marks = new HashMap<>();
    NavigableSet<byte[]> others = new TreeSet<>(Arrays::compareUnsigned);
    Schema columns = layout.schema();
    for (int i = 0; i < files.size(); i++) {
      MirrorFile file = files.get(i);
      if (rewritten.contains(file.file().key())) {
        if (file.liveRows() > 0) {
          MirrorFiles.read(
              table.handle().files(), file.file(), file.marked(), columns, layout, rows::add);
        }
      } else if (!file.marked().equals(before.get(i).marked())) {
        marks.put(file.file().path(), file.marked());
      } else if (!table.marksRows() && !file.isSmall()) {
        others.add(file.keys().firstKey());
      }
    }
    List<DataFile> removed =
        basis.files().values().stream()
            .filter(file -> startsEmpty || rewritten.contains(file.key()))
            .toList();
    try (SortedFiles added =
        new SortedFiles(table.handle(), table.define(basis.definition(), layout), layout, others)) {
      Sorter.Cursor sorted = rows.sorted();
      for (byte[] row = sorted.next(); row != null; row = sorted.next()) {
        added.add(row);
      }
      added.finish();
      return table.commit(basis, layout, removed, added, marks, progress);
    }
  }

  private Set<String> toRewrite(Predicate<MirrorFile> merging) {
    List<MirrorFile> chosen =
        new ArrayList<>(MergePolicy.withRound(files.stream().filter(merging.negate()).toList()));
    if (!table.marksRows()) {
      files.stream().filter(file -> !file.marked().isEmpty()).forEach(chosen::add);
      chosen.addAll(MergePolicy.fullMerge(before));
    }
    return chosen.stream().map(file -> file.file().key()).collect(Collectors.toSet());
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
