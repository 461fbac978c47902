package io.voltlake.sink.mirror;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DataFiles;
import io.voltlake.sink.commit.ErasedRows;
import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.RewindRule;
import io.voltlake.sink.commit.Run;
import io.voltlake.sink.commit.Table;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.table.TableHandle;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stream's table as of one version, as a mirror reads it. */
final class StreamView {
  /** Those of VoltDB's columns that a change is read with. They come first, in this order. */
  private static final List<Column> NEEDED =
      Stream.of(
              Schema.PARTITION_ID,
              Schema.SEQUENCE_NUMBER,
              Schema.EXPORT_TIMESTAMP,
              Schema.OPERATION)
          .map(Schema.METADATA::get)
          .toList();

  private final DataFiles reader;
  private final List<DataFile> files;
  private final Schema schema;
  private final List<Column> ownColumns;
  private final Ledger ledger;
  private final List<Gap> gaps;
  private final Ledger expired;
  private final ErasedRows erased;
  private final Optional<TableDefinition> definition;

  private StreamView(
      DataFiles reader,
      @Nullable TableState state,
      Ledger ledger,
      Ledger expired,
      ErasedRows erased) {
    this.expired = expired;
    this.erased = erased;
    this.definition = Optional.ofNullable(state).map(TableState::definition);
    this.reader = reader;
    this.ledger = ledger;
    this.files = state == null ? List.of() : List.copyOf(state.files().values());
    this.schema = state == null ? Schema.ofStream(List.of()) : state.definition().schema();
    this.ownColumns =
        state == null
            ? List.of()
            : schema.columns().stream()
                .filter(
                    column ->
                        !Schema.METADATA.contains(column)
                            && !state.definition().holdsSetAsideValues(column.name()))
                .toList();
    this.gaps = state == null ? List.of() : ledger.gaps(state.completeUpTo());
  }

  /** The table need not exist. {@code catchUp} is for a process that does not write it. */
  static StreamView of(TableHandle stream, boolean catchUp) throws IOException {
    return stream.withCommitter(
        committer -> {
          if (catchUp) {
            committer.table().log().catchUp();
          }
          if (committer.table().log().state().isEmpty()) {
            return new StreamView(
                stream.files(),
                null,
                Ledger.EMPTY,
                Ledger.EMPTY,
                new ErasedRows(List.of(), stream.files()));
          }
          TableState state = committer.writableState();
          Table table = committer.table();
          return new StreamView(
              stream.files(),
              state,
              table.ledger(state),
              table.expired(state),
              table.erased(state));
        });
  }

  /** Empty if the table does not exist. */
  Optional<TableDefinition> definition() {
    return definition;
  }

  /** Whether some of the changes that follow a position have expired. */
  boolean hasExpiredAfter(Position from) {
    return expired.partitions().entrySet().stream()
        .anyMatch(
            runs ->
                runs.getValue().stream()
                    .anyMatch(
                        run -> run.last() > from.of(runs.getKey()) && run.latest() >= from.life()));
  }

  Schema schema() {
    return schema;
  }

  /** The stream's own columns, less those that a migration set aside. */
  List<Column> ownColumns() {
    return ownColumns;
  }

  boolean hasSetAsideValues() {
    return ownColumns.size() + Schema.METADATA.size() < schema.size();
  }

  /** As far as each partition goes from a position, before a row that may still be on its way. */
  Position reach(Position from) {
    Map<Long, Long> last = new HashMap<>(from.last());
    ledger
        .partitions()
        .forEach(
            (partition, runs) -> {
              // Rows from before the database last started may have higher numbers than it has now.
              Run newest = runs.get(runs.size() - 1);
              if (newest.latest() >= from.life()) {
                last.merge(partition, newest.last(), Math::max);
              }
            });
    for (Gap hole : ledger.gaps(Long.MAX_VALUE)) {
      long reached = from.of(hole.partition());
      if (hole.last() > reached && !gaps.contains(hole)) {
        long before = Math.max(reached, hole.first() - 1);
        last.computeIfPresent(hole.partition(), (partition, end) -> Math.min(end, before));
      }
    }
    return new Position(last, from.life(), 0);
  }

  /** At most how many rows between two positions are recorded as lost. */
  long missing(Position from, Position to) {
    long rows = 0;
    for (Gap gap : gaps) {
      long first = Math.max(gap.first(), from.of(gap.partition()) + 1);
      long last = Math.min(gap.last(), to.of(gap.partition()));
      rows += Math.max(0, Math.min(gap.rows(), last - first + 1));
    }
    return rows;
  }

  /** Whether rows that are absent between two positions will never come. */
  boolean hasLost(Position from, Position to) {
    return to.whole() || missing(from, to) > 0;
  }

  /** A number that changes whenever a number up to the position is used again; 0 if none was. */
  long rewindsUpTo(Position position) {
    return ledger.rewindsUpTo(position.last());
  }

  /**
   * Reads the changes after one position and up to another, less any that were rolled back.
   *
   * @return whether there was a row for every sequence number
   */
  boolean read(Position from, Position to, Layout layout, RowCodec.RowConsumer consumer)
      throws IOException {
    Map<Long, Range> ranges = new HashMap<>();
    to.last()
        .forEach(
            (partition, last) -> {
              if (last > from.of(partition)) {
                ranges.put(
                    partition, new Range(partition, from.of(partition) + 1, last, to.life()));
              }
            });
    Predicate<IdentityRange> wanted =
        bounds -> ranges.values().stream().anyMatch(range -> range.overlaps(bounds));
    // An erased change is no gap. While it is being erased it is still in a file, and is skipped.
    Set<ErasedRows.Identity> gone = erased.load(wanted);
    for (ErasedRows.Identity row : gone) {
      Optional.ofNullable(ranges.get(row.partition()))
          .ifPresent(range -> range.takes(row.sequence(), row.micros()));
    }
    Schema columns = layout.readableFrom(schema, NEEDED);
    RowCodec codec = new RowCodec(layout);
    Thinning changes = new Thinning(consumer);
    // The rows wanted are mostly the newest, and we know how many there are. Stopping once all are
    // found spares the old files, whose statistics span several partitions and so exclude little.
    List<DataFile> newestFirst =
        files.stream()
            .filter(file -> wanted.test(file.identities()))
            .sorted(
                Comparator.comparingLong((DataFile file) -> file.identities().latest()).reversed())
            .toList();
    for (DataFile file : newestFirst) {
      if (ranges.values().stream().allMatch(Range::isComplete)) {
        break;
      }
      reader.read(
          file,
          columns,
          wanted,
          block ->
              codec.encode(
                  block, KeyedRow.Origin.CHANGE, row -> takes(ranges, gone, block, row), changes));
    }
    changes.flush();
    return ranges.values().stream().allMatch(Range::isComplete);
  }

  private static boolean takes(
      Map<Long, Range> ranges, Set<ErasedRows.Identity> gone, Block block, int row) {
    long partition = block.column(0).getLong(row);
    long sequence = block.column(1).getLong(row);
    long micros = block.column(2).getLong(row);
    Range range = ranges.get(partition);
    return range != null
        && !block.column(1).isNull(row)
        && (gone.isEmpty() || !gone.contains(new ErasedRows.Identity(partition, sequence, micros)))
        && range.takes(sequence, micros);
  }

  /** Drops a change that the very next one overrides, as an update's new row does its old one. */
  private static final class Thinning implements RowCodec.RowConsumer {
    private final RowCodec.RowConsumer consumer;
    private @Nullable KeyedRow held;

    Thinning(RowCodec.RowConsumer consumer) {
      this.consumer = consumer;
    }

    @Override
    public void accept(byte[] row) throws IOException {
      KeyedRow next = new KeyedRow(row);
      if (held != null && !next.overrides(held)) {
        flush();
      }
      held = next;
    }

    void flush() throws IOException {
      if (held != null) {
        consumer.accept(held.bytes());
        held = null;
      }
    }
  }

  /** The numbers wanted of one partition, and how many of them have been found. */
  private final class Range {
    private final IdentityRange bounds;
    private final List<RewindRule.Span> rolledBack;
    private long found;

    Range(long partition, long first, long last, long life) {
      this.bounds =
          new IdentityRange(
              partition, partition, first, last, life == 0 ? Long.MIN_VALUE : life, Long.MAX_VALUE);
      this.rolledBack = ledger.rolledBack(partition);
    }

    boolean overlaps(IdentityRange other) {
      return !isComplete() && bounds.overlaps(other);
    }

    boolean takes(long sequence, long micros) {
      if (sequence < bounds.minSequence()
          || sequence > bounds.maxSequence()
          || micros < bounds.earliest()) {
        return false;
      }
      for (RewindRule.Span span : rolledBack) {
        if (span.covers(sequence, micros)) {
          return false;
        }
      }
      found++;
      return true;
    }

    boolean isComplete() {
      return found == bounds.maxSequence() - bounds.minSequence() + 1;
    }
  }
}
