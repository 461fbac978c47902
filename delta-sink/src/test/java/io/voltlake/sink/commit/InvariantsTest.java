package io.voltlake.sink.commit;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Change.Purpose;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class InvariantsTest {
  private static final TableDefinition TABLE =
      new TableDefinition(Schema.ofStream(List.of()), List.of(), List.of(), Map.of());
  private static final DataFile LIVE = file("live");
  private static final Map<String, Long> SLOTS = Map.of(Slots.EPOCH, 2L, Slots.VACUUM, 100L);
  private static final TableState STATE =
      new TableState(1, 0, 1, 2, TABLE, Map.of("live", LIVE), SLOTS, Optional.empty());

  private static DataFile file(String path) {
    IdentityRange any = IdentityRange.of(min -> OptionalLong.empty(), max -> OptionalLong.empty());
    return new DataFile(path, null, 1, 0, 10, any);
  }

  private static Change compaction(DataFile removed, long createdMillis, long rows) {
    NewFile added = new NewFile("new", null, 1, createdMillis, rows, "{}");
    return new Change(Purpose.COMPACT, TABLE, List.of(added), List.of(removed), SLOTS);
  }

  @Test
  void stopsACommitThatWouldLoseRowsOrUndoTheFence() {
    Invariants.check(compaction(LIVE, 100, 10), STATE);
    Map.of(
            "keep every row", compaction(LIVE, 100, 9),
            "vacuum may have deleted", compaction(LIVE, 99, 10),
            "only live files", compaction(file("gone"), 100, 10),
            "states its epoch", Change.withoutFiles(Purpose.CLAIM, TABLE, Map.of()),
            "never falls", Change.withoutFiles(Purpose.CLAIM, TABLE, Map.of(Slots.EPOCH, 1L)))
        .forEach(
            (words, change) ->
                assertThatIllegalStateException()
                    .isThrownBy(() -> Invariants.check(change, STATE))
                    .withMessageContaining(words));
  }
}
