package io.voltlake.connector.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class BlockTest {
  private static final Schema SCHEMA =
      new Schema(
          List.of(new Column("N", ColumnType.SMALLINT), new Column("text", ColumnType.VARCHAR)));

  private static ColumnBuilder column(ColumnType type) {
    return new BlockBuilder(new Schema(List.of(new Column("c", type)))).column(0);
  }

  @Property(tries = 200, seed = "1")
  void readsBackItsOwnBytesWhateverWasAbandonedOnTheWay(@ForAll List<Optional<String>> texts) {
    BlockBuilder builder = new BlockBuilder(SCHEMA);
    for (Optional<String> text : texts) {
      builder.column(0).addNull();
      builder.column(1).addString("abandoned");
      builder.abandonRow();
      builder.column(0).addLong(-builder.rows());
      text.ifPresentOrElse(builder.column(1)::addString, builder.column(1)::addNull);
      builder.endRow();
    }
    Block block = builder.build();
    ColumnVector read =
        ColumnVector.read(ColumnType.VARCHAR, texts.size(), block.column(1).encoded());

    for (int row = 0; row < texts.size(); row++) {
      assertThat(block.column(0).isNull(row)).isFalse();
      assertThat(block.column(0).getLong(row)).isEqualTo(-row);
      assertThat(read.isNull(row) ? null : read.getBytes(row))
          .isEqualTo(texts.get(row).map(text -> text.getBytes(UTF_8)).orElse(null));
    }
  }

  @Property(tries = 500, seed = "2")
  void viewsOnlyBytesThatItWasGiven(
      @ForAll byte[] bytes, @ForAll ColumnType type, @ForAll byte rows) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      ColumnVector vector = ColumnVector.read(type, rows, in);
      for (int row = 0; row < rows; row++) {
        assertThat(vector.offset(row) + vector.length(row))
            .isBetween(vector.offset(row), in.position());
      }
    } catch (IllegalArgumentException refused) {
      assertThat(in.position()).isZero();
    }
  }

  @Property(tries = 500, seed = "3")
  void holdsDecimalsOnBothSidesOfSixtyFourBits(
      @ForAll long unscaled, @ForAll @IntRange(max = 3) int shift) {
    BigDecimal value =
        new BigDecimal(BigInteger.valueOf(unscaled).shiftLeft(shift), ColumnType.DECIMAL_SCALE);
    BlockBuilder builder =
        new BlockBuilder(new Schema(List.of(new Column("c", ColumnType.DECIMAL))));
    builder.column(0).addDecimal(value);
    builder.endRow();

    assertThat(builder.build().column(0).getDecimal(0)).isEqualTo(value);
  }

  @Test
  void refusesValuesThatItWouldHaveToChange() {
    assertThatThrownBy(() -> column(ColumnType.TINYINT).addLong(128))
        .hasMessageContaining("128 does not fit");
    assertThatThrownBy(() -> column(ColumnType.DECIMAL).addDecimal(new BigDecimal("1E-13")))
        .hasMessageContaining("does not fit");
    assertThatThrownBy(() -> column(ColumnType.DECIMAL).addDecimal(new BigDecimal("1E+26")))
        .hasMessageContaining("does not fit");
    assertThatThrownBy(() -> column(ColumnType.FLOAT).addLong(1))
        .hasMessageContaining("does not fit");
  }
}
