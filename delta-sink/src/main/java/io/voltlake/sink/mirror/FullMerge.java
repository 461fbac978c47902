package io.voltlake.sink.mirror;

import static java.util.Objects.requireNonNull;

import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.table.TableHandle;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Merges much of a mirror on another thread, while rounds go on. Rounds meanwhile only add marks to
 * the files being merged, and the commit that swaps the files carries those marks over.
 */
final class FullMerge implements Closeable {
  private final TableDefinition definition;
  private final Map<String, MirrorFile> inputs = new LinkedHashMap<>();
  private final SortedFiles outputs;
  private final CompletableFuture<Void> done;
  private byte @Nullable [] nextSorted;
  private volatile boolean abandoned;

  FullMerge(
      TableHandle mirror, TableDefinition definition, List<MirrorFile> files, Executor thread) {
    this.definition = definition;
    this.outputs =
        new SortedFiles(
            mirror, definition, Layout.of(definition), new TreeSet<>(Arrays::compareUnsigned));
    files.forEach(file -> inputs.put(file.file().key(), file));
    this.done = CompletableFuture.runAsync(() -> run(mirror.files()), thread);
  }

  /**
   * Most rows are in files that do not overlap, which are in order when read one after the other.
   * Only the rows of the other files are sorted, and slipped in between.
   */
  private void run(DataFiles files) {
    List<MirrorFile> byLastKey = new ArrayList<>(inputs.values());
    byLastKey.sort(Comparator.comparing(file -> file.keys().lastKey(), Arrays::compareUnsigned));
    List<MirrorFile> apart = new ArrayList<>();
    byte[] end = new byte[0];
    try (Sorter others = new Sorter()) {
      for (MirrorFile file : byLastKey) {
        if (Arrays.compareUnsigned(file.keys().firstKey(), end) > 0) {
          apart.add(file);
          end = file.keys().lastKey();
        } else {
          read(files, file, others::add);
        }
      }
      Sorter.Cursor sorted = others.sorted();
      nextSorted = sorted.next();
      for (MirrorFile file : apart) {
        read(
            files,
            file,
            row -> {
              writeSorted(sorted, row);
              outputs.add(row);
            });
      }
      writeSorted(sorted, null);
      outputs.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void read(DataFiles files, MirrorFile input, RowCodec.RowConsumer consumer)
      throws IOException {
    stopIfAbandoned();
    MirrorFiles.read(
        files, input.file(), input.marked(), definition.schema(), Layout.of(definition), consumer);
  }

  /** Writes the sorted rows that come before a row, or with null all that are left. */
  private void writeSorted(Sorter.Cursor sorted, byte @Nullable [] before) throws IOException {
    while (nextSorted != null
        && (before == null || Arrays.compareUnsigned(nextSorted, before) < 0)) {
      stopIfAbandoned();
      outputs.add(nextSorted);
      nextSorted = sorted.next();
    }
  }

  private void stopIfAbandoned() throws InterruptedIOException {
    if (abandoned) {
      throw new InterruptedIOException("the merge is no longer wanted");
    }
  }

  boolean isDone() {
    return done.isDone();
  }

  boolean reads(MirrorFile file) {
    return inputs.containsKey(file.file().key());
  }

  /**
   * Swaps the files. False if the mirror has changed in another way, which makes the merge useless.
   */
  boolean commit(MirrorTable table, TableState state) throws IOException {
    try {
      done.join();
    } catch (RuntimeException e) {
      throw Refusal.of(
          e.getCause() instanceof UncheckedIOException cause
              ? requireNonNull(cause.getCause())
              : e);
    }
    List<MirrorFile> now = table.files().of(state).stream().filter(this::reads).toList();
    if (now.size() < inputs.size() || !state.definition().schema().equals(definition.schema())) {
      return false;
    }
    return table.swap(state, now.stream().map(MirrorFile::file).toList(), outputs, carryOver(now));
  }

  /** The rows of each output that were marked in an input after it was read. */
  private Map<String, BitSet> carryOver(List<MirrorFile> now) throws IOException {
    Map<String, BitSet> marks = new LinkedHashMap<>();
    try (Sorter keys = new Sorter()) {
      for (MirrorFile file : now) {
        BitSet since = (BitSet) file.marked().clone();
        since.andNot(requireNonNull(inputs.get(file.file().key())).marked());
        file.keys().forEach(since, keys::add);
      }
      Sorter.Cursor sorted = keys.sorted();
      byte[] next = sorted.next();
      for (SortedFiles.Written output : outputs.written()) {
        KeyIndex.Search search = output.keys().search();
        for (;
            next != null && Arrays.compareUnsigned(next, output.keys().lastKey()) <= 0;
            next = sorted.next()) {
          marks.computeIfAbsent(output.file().path(), path -> new BitSet()).set(search.find(next));
        }
      }
    }
    return marks;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for an abandoned merge.
  public void close() {
    abandoned = true;
    done.whenComplete(
        (nothing, failure) -> {
          try {
            outputs.close();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
