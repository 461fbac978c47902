package io.voltlake.sink.mirror;

import static java.util.Objects.requireNonNull;

import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.DeletionVector;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.TableState;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads a mirror's files, and remembers their keys and marks from one round to the next. */
final class MirrorFiles implements Closeable {
  private final DataFiles files;
  private final Map<String, KeyIndex> indexes = new HashMap<>();
  private final Map<DeletionVector, BitSet> marks = new HashMap<>();

  MirrorFiles(DataFiles files) {
    this.files = files;
  }

  /** The live files, newest first. Whatever was remembered of other files is forgotten. */
  List<MirrorFile> of(TableState mirror) throws IOException {
    for (String key : List.copyOf(indexes.keySet())) {
      if (!mirror.files().containsKey(key)) {
        requireNonNull(indexes.remove(key)).close();
      }
    }
    marks
        .keySet()
        .retainAll(
            mirror.files().values().stream()
                .map(DataFile::deletionVector)
                .collect(Collectors.toSet()));
    List<MirrorFile> live = new ArrayList<>();
    for (DataFile file : mirror.files().values()) {
      live.add(new MirrorFile(file, indexOf(file, Layout.of(mirror.definition())), marksOf(file)));
    }
    live.sort(
        Comparator.comparingLong((MirrorFile each) -> each.file().createdMillis()).reversed());
    return live;
  }

  private KeyIndex indexOf(DataFile file, Layout layout) throws IOException {
    KeyIndex index = indexes.get(file.key());
    if (index == null) {
      index = new KeyIndex();
      try {
        KeyIndex building = index;
        Layout key = layout.keyOnly();
        read(files, file, new BitSet(), key.schema(), key, row -> building.add(new KeyedRow(row)));
        index.finish();
      } catch (IOException | RuntimeException e) {
        index.close();
        throw e;
      }
      indexes.put(file.key(), index);
    }
    return index;
  }

  BitSet marksOf(DataFile file) throws IOException {
    DeletionVector vector = file.deletionVector();
    BitSet marked = vector == null ? new BitSet() : marks.get(vector);
    if (marked == null) {
      marked = files.readDeletionVector(file);
      marks.put(vector, marked);
    }
    return marked;
  }

  /** Takes over the index of a file that was just written, which saves reading the file back. */
  void remember(NewFile file, KeyIndex index) {
    indexes.put(DataFile.keyOf(file.path()), index);
  }

  void remember(DeletionVector vector, BitSet marked) {
    marks.put(vector, marked);
  }

  /** Reads some columns of the rows that are not marked. */
  static void read(
      DataFiles files,
      DataFile file,
      BitSet marked,
      Schema columns,
      Layout layout,
      RowCodec.RowConsumer consumer)
      throws IOException {
    RowCodec codec = new RowCodec(layout);
    int[] rowsBefore = {0};
    files.read(
        file,
        columns,
        range -> true,
        block -> {
          codec.encode(
              block, KeyedRow.Origin.MIRROR, row -> !marked.get(rowsBefore[0] + row), consumer);
          rowsBefore[0] += block.rows();
        });
  }

  @Override
  public void close() throws IOException {
    for (KeyIndex index : indexes.values()) {
      index.close();
    }
    indexes.clear();
    marks.clear();
  }
}
