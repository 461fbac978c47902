package io.voltlake.sink.retract;

import io.voltlake.sink.commit.ErasedRows;
import io.voltlake.sink.commit.Slots;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.table.TableHandle;
import java.io.IOException;
import java.util.Set;

/** A table's identities and those of its erased rows, which would otherwise seem yet to arrive. */
record WithErased(Identities stored, Set<ErasedRows.Identity> erased) implements Identities {
  static Identities of(TableHandle table, Identities stored) throws IOException {
    TableState state = table.snapshot();
    Set<ErasedRows.Identity> erased =
        table.withCommitter(committer -> committer.table().erased(state)).load(range -> true);
    // Those from before an earlier retraction would show its rewind again.
    erased.removeIf(
        row ->
            row.micros()
                <= state
                    .slots()
                    .getOrDefault(Slots.retractedUpTo(row.partition()), Long.MIN_VALUE));
    return erased.isEmpty() ? stored : new WithErased(stored, erased);
  }

  @Override
  public void scan(Visitor visitor) throws IOException {
    stored.scan(unlessErased(visitor));
    erased.forEach(row -> visitor.visit(row.partition(), row.sequence(), row.micros()));
  }

  @Override
  public void scan(long partition, long from, long to, Visitor visitor) throws IOException {
    stored.scan(partition, from, to, unlessErased(visitor));
    erased.forEach(row -> visitor.visit(row.partition(), row.sequence(), row.micros()));
  }

  /** During an erasure a row is in both, and must not look like a number used twice. */
  private Visitor unlessErased(Visitor visitor) {
    return (partition, sequence, micros) -> {
      if (!erased.contains(new ErasedRows.Identity(partition, sequence, micros))) {
        visitor.visit(partition, sequence, micros);
      }
    };
  }
}
