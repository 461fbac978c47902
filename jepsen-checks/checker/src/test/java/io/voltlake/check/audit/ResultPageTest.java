package io.voltlake.check.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.voltdb.PrivateVoltTableFactory;
import org.voltdb.VoltTable;

class ResultPageTest {
  /** Three rows of (BORN DATE, UP BOOLEAN, NAME VARCHAR), as the 16.0.0 client serialises them. */
  private static final String FROM_VOLTDB_16 =
      "0000001c8000030c170900000004424f524e000000025550000000044e414d4500000003"
          + "0000000a07e8021d010000000161"
          + "0000000a07b10c1f000000000162"
          + "0000000a80000000800000000163";

  @Test
  void readsTheDatesAndBooleansOfANewerServer() {
    ResultPage page = new ResultPage(received());

    List<Object[]> rows = new ArrayList<>();
    while (page.advance()) {
      rows.add(page.values());
    }

    assertThat(rows)
        .containsExactly(
            new Object[] {LocalDate.of(2024, 2, 29), true, "a"},
            new Object[] {LocalDate.of(1969, 12, 31), false, "b"},
            new Object[] {null, null, "c"});
  }

  @Test
  void findsTheNamesOfSuchColumns() {
    assertThat(received().getColumnName(1)).isEqualTo("UP");
  }

  private static VoltTable received() {
    return PrivateVoltTableFactory.createVoltTableFromBuffer(
        ByteBuffer.wrap(HexFormat.of().parseHex(FROM_VOLTDB_16)), true);
  }
}
