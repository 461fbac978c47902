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
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Merges much of a mirror on another thread, while rounds go on. Rounds meanwhile only add marks to
 * the files being merged, and the commit that swaps the files carries those marks over.
 */
final class FullMerge implements Closeable {
  private final TableDefinition definition;
  private final Map<String, MirrorFile> inputs = new LinkedHashMap<>();
  private final SortedFiles outputs;
  private final CompletableFuture<Void> done;
  private volatile boolean abandoned;

  FullMerge(
      TableHandle mirror, TableDefinition definition, List<MirrorFile> files, Executor thread) {
    this.definition = definition;
    this.outputs = new SortedFiles(mirror, definition);
    files.forEach(file -> inputs.put(file.file().key(), file));
    this.done = CompletableFuture.runAsync(() -> run(mirror.files()), thread);
  }

  private void run(DataFiles files) {
    try (Sorter rows = new Sorter()) {
      for (MirrorFile input : inputs.values()) {
        stopIfAbandoned();
        MirrorFiles.read(
            files,
            input.file(),
            input.marked(),
            definition.schema(),
            Layout.of(definition),
            rows::add);
      }
      Sorter.Cursor sorted = rows.sorted();
      outputs.write(
          () -> {
            stopIfAbandoned();
            return sorted.next();
          },
          new TreeSet<>(Arrays::compareUnsigned));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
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
            next != null && new KeyedRow(next).compareKey(output.keys().lastKey()) <= 0;
            next = sorted.next()) {
          marks
              .computeIfAbsent(output.file().path(), path -> new BitSet())
              .set(search.find(new KeyedRow(next)));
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
