package io.voltlake.sink.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RowCodecTest {
  /** Each type's values in rising order. */
  private static final Map<ColumnType, List<Object>> VALUES =
      Map.of(
          ColumnType.TINYINT, List.of(-127L, -1L, 0L, 127L),
          ColumnType.INTEGER, List.of(-2_147_483_647L, -1L, 0L, 256L),
          ColumnType.BIGINT, List.of(Long.MIN_VALUE + 1, -1L, 0L, Long.MAX_VALUE),
          ColumnType.TIMESTAMP, List.of(-1L, 0L, 1L),
          ColumnType.DATE, List.of(-719_162L, 0L, 20_000L),
          ColumnType.BOOLEAN, List.of(false, true),
          ColumnType.FLOAT, List.of(Double.NEGATIVE_INFINITY, -2.5, -1e-300, 0.0, 1e-300, 7.0),
          ColumnType.DECIMAL,
              List.of(
                  new BigDecimal("-1e25"),
                  new BigDecimal("-1e-12"),
                  BigDecimal.ZERO,
                  new BigDecimal("1e25")),
          ColumnType.VARCHAR, List.of("", "\0", "\0\0", "\0a", "\1", "a", "a\0", "ab", "é"));

  @Test
  void compositeKeysSortAsTheirValuesDoAndRowsComeBackUnchanged() throws IOException {
    for (ColumnType first : VALUES.keySet()) {
      for (ColumnType second : VALUES.keySet()) {
        Layout layout =
            new Layout(List.of(new Column("a", first), new Column("b", second)), List.of("a", "b"));
        Block rows = allPairs(layout);
        RowCodec codec = new RowCodec(layout);
        List<byte[]> encoded = new ArrayList<>();
        codec.encode(rows, KeyedRow.Origin.PAGE, row -> true, encoded::add);

        BlockBuilder decoded = new BlockBuilder(layout.schema());
        encoded.forEach(row -> codec.decode(new KeyedRow(row), decoded));
        Block back = decoded.build();
        for (int row = 1; row < encoded.size(); row++) {
          assertThat(
                  new KeyedRow(encoded.get(row))
                      .compareKey(new KeyedRow(encoded.get(row - 1)).key()))
              .as("%s, %s, row %d", first, second, row)
              .isPositive();
        }
        assertThat(back.column(0).encoded()).isEqualTo(rows.column(0).encoded());
        assertThat(back.column(1).encoded()).isEqualTo(rows.column(1).encoded());
      }
    }
  }

  @Test
  void aNarrowIntegerIsTheSameKeyAndValueAsAWideOne() throws IOException {
    RowCodec codec =
        new RowCodec(new Layout(List.of(new Column("a", ColumnType.BIGINT)), List.of("a")));
    List<byte[]> encoded = new ArrayList<>();
    for (ColumnType type : List.of(ColumnType.TINYINT, ColumnType.BIGINT)) {
      BlockBuilder rows = new BlockBuilder(new Schema(List.of(new Column("a", type))));
      rows.column(0).addLong(-5);
      rows.endRow();
      codec.encode(rows.build(), KeyedRow.Origin.PAGE, row -> true, encoded::add);
    }

    assertThat(encoded.get(0)).isEqualTo(encoded.get(1));
  }

  private static Block allPairs(Layout layout) {
    BlockBuilder rows = new BlockBuilder(new Schema(layout.columns()));
    for (Object a : withNull(layout.columns().get(0))) {
      for (Object b : withNull(layout.columns().get(1))) {
        ModelTable.add(rows.column(0), a);
        ModelTable.add(rows.column(1), b);
        rows.endRow();
      }
    }
    return rows.build();
  }

  private static List<Object> withNull(Column column) {
    List<Object> values = new ArrayList<>(VALUES.get(column.type()));
    values.add(0, null);
    return values;
  }
}
