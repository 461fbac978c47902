package io.voltlake.sink.commit;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Schema;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChecksumTest {
  private static final String SUM = "voltlake.checksum";

  @Test
  void doesNotDependOnHowRowsAreSplitIntoCommits() {
    Map<String, Long> first = append(Map.of(), Ledger.EMPTY, 10);

    assertThat(append(first, ledger(1, 10), 20)).isEqualTo(append(Map.of(), Ledger.EMPTY, 10, 20));
  }

  @Test
  void startsAgainAfterAnEarlierReleaseHasAppendedRows() {
    Map<String, Long> outdated = append(Map.of(), Ledger.EMPTY, 10);

    assertThat(append(outdated, ledger(5, 50), 40, 60))
        .containsEntry("voltlake.checksum.since", 50L)
        .containsEntry("voltlake.checksum.rows", 7L)
        .containsEntry(SUM, append(Map.of(), Ledger.EMPTY, 60).get(SUM));
  }

  private static Ledger ledger(long rows, long latest) {
    return new Ledger(Map.of(0L, List.of(new Run(1, rows, 0, latest, 0))));
  }

  /** Appends one row for each time. All its other values are the same number. */
  private static Map<String, Long> append(Map<String, Long> slots, Ledger ledger, long... times) {
    BlockBuilder block = new BlockBuilder(Schema.ofStream(List.of()));
    for (long time : times) {
      for (int column = 0; column < Schema.METADATA.size(); column++) {
        block.column(column).addLong(time);
      }
      block.endRow();
    }
    BitSet all = new BitSet();
    all.set(0, times.length);
    Checksum checksum = new Checksum(slots, ledger);
    checksum.add(block.build(), all);
    return checksum.slots();
  }
}
