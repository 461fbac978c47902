package io.voltlake.sink.parquet;

import static io.voltlake.sink.lake.TestLake.send;
import static org.assertj.core.api.Assertions.assertThat;

import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Predicate;
import io.voltlake.check.table.LiveFile;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.OnDisk;
import io.voltlake.sink.lake.TestLake;
import io.voltlake.sink.maintenance.Compaction;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DataFilesTest extends OnDisk {
  private static final BigDecimal LARGEST =
      new BigDecimal("99999999999999999999999999.999999999999");
  private static final String[] COLUMNS = {
    "t TINYINT",
    "s SMALLINT",
    "i INTEGER",
    "l BIGINT",
    "f FLOAT",
    "d DECIMAL",
    "at TIMESTAMP",
    "v VARCHAR",
    "b VARBINARY"
  };
  private static final Object[][] VALUES = {
    {
      Byte.MAX_VALUE,
      Short.MAX_VALUE,
      Integer.MAX_VALUE,
      Long.MAX_VALUE,
      Double.NaN,
      LARGEST,
      Instant.parse("9999-12-31T23:59:59.999999Z"),
      "Zoë 東京 😀 \0\"\\",
      new byte[] {0, -1}
    },
    {
      Byte.MIN_VALUE,
      Short.MIN_VALUE,
      Integer.MIN_VALUE,
      Long.MIN_VALUE,
      Double.NEGATIVE_INFINITY,
      LARGEST.negate(),
      Instant.parse("1583-01-01T00:00:00.000001Z"),
      "",
      new byte[0]
    },
    {
      (byte) 0,
      (short) 0,
      0,
      0L,
      -0.0,
      new BigDecimal("-1E-12"),
      Instant.parse("1969-12-31T23:59:59.999999Z"),
      "\uDBFF\uDFFF".repeat(9000),
      new byte[1 << 20]
    },
    new Object[9]
  };

  @Test
  void carriesEveryTypeExactlyAlsoThroughCompaction() throws IOException {
    Lake lake = lakes.guest();
    for (int row = 0; row < VALUES.length; row++) {
      send(lake, new Rows(COLUMNS).add(row + 1, VALUES[row]).build());
    }
    assertValues();
    assertThat(new Compaction(lake.table("orders"), () -> false).mergeAll())
        .isEqualTo(new Compaction.Result(4, 1));
    assertValues();
  }

  private void assertValues() throws IOException {
    for (int column = 0; column < COLUMNS.length; column++) {
      int position = column;
      assertThat(lakes.column(COLUMNS[column].split(" ")[0]).toArray())
          .isEqualTo(Arrays.stream(VALUES).map(row -> row[position]).toArray());
    }
    for (LiveFile file : lakes.table().files()) {
      lakes.table().verify(file);
    }
    assertThat(
            lakes
                .table()
                .rows(
                    new Predicate(
                        "=", new Column("f"), Literal.ofDouble(Double.NEGATIVE_INFINITY))))
        .isNotEmpty();
  }

  @Test
  void keepsTheFileOfAnExactValueAndSkipsTheOthers() throws IOException {
    Lake lake = lakes.guest();
    String text = "a".repeat(40) + "z";
    send(
        lake,
        new Rows("at TIMESTAMP", "v VARCHAR", "d DECIMAL")
            .add(1, 1_000_123_456L, text, LARGEST)
            .build());
    send(
        lake,
        new Rows("at TIMESTAMP", "v VARCHAR", "d DECIMAL")
            .add(2, -1L, "c", BigDecimal.ONE)
            .build());

    assertThat(sequencesInFilesFor("at", Literal.ofTimestamp(1_000_123_456L))).containsExactly(1L);
    assertThat(sequencesInFilesFor("at", Literal.ofTimestamp(-1L))).containsExactly(2L);
    assertThat(sequencesInFilesFor("v", Literal.ofString(text))).containsExactly(1L);
    assertThat(sequencesInFilesFor("d", Literal.ofDecimal(LARGEST, 38, 12))).containsExactly(1L);
  }

  private List<Object> sequencesInFilesFor(String column, Literal value) {
    return lakes.table().rows(new Predicate("=", new Column(column), value)).stream()
        .map(row -> row.get("volt_export_sequence_number"))
        .toList();
  }

  @Test
  void findsRepeatsInEveryRowGroupOfALargeFile() throws IOException {
    Random random = new Random(1);
    Rows rows = new Rows("id BIGINT", "b VARBINARY");
    for (int number = 1; number <= 50_000; number++) {
      byte[] noise = new byte[400];
      random.nextBytes(noise);
      rows.add(number, number, noise);
    }
    Lake lake = lakes.guest();
    send(lake, rows.build());

    assertThat(send(lake, Rows.sequence(49_990, 50_010, Rows.START)).stored()).isEqualTo(10);
    assertThat(send(lake, Rows.sequence(1, 30_000, Rows.START)).stored()).isZero();
    assertThat(lakes.ids()).isEqualTo(TestLake.range(1, 50_010));
  }
}
