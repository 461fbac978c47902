package io.voltlake.connector.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class FramesTest {
  @Property(tries = 50, seed = "1")
  void everyBlockArrivesAsItWasSent(@ForAll long seed, @ForAll @IntRange(max = 3000) int rows)
      throws IOException {
    Block sent = randomBlock(new Random(seed), rows);

    Block received = receive(framed(RowsPayload.encode(sent)));

    assertThat(received.schema()).isEqualTo(sent.schema());
    assertThat(received.rows()).isEqualTo(rows);
    for (int column = 0; column < sent.schema().size(); column++) {
      assertThat(received.column(column).encoded()).isEqualTo(sent.column(column).encoded());
    }
  }

  @Test
  void everyFlippedBitAndEveryCutIsNoticed() throws IOException {
    byte[] frame = framed(RowsPayload.encode(randomBlock(new Random(1), 2)));
    for (int at = 0; at < frame.length; at++) {
      byte[] cut = Arrays.copyOf(frame, at);
      byte[] damaged = frame.clone();
      damaged[at] ^= (byte) (1 << (at % 8));

      assertThatThrownBy(() -> receive(cut)).isInstanceOf(EOFException.class);
      assertThatThrownBy(() -> receive(damaged))
          .isInstanceOfAny(ProtocolException.class, EOFException.class);
    }
  }

  @Property(tries = 1000, seed = "2")
  void nonsenseUnderARightChecksumIsRefusedOrReadable(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    byte[] frame = framed(RowsPayload.encode(randomBlock(random, 9)));
    byte[] payload = Arrays.copyOfRange(frame, 5, frame.length - 4);
    payload[random.nextInt(payload.length)] = (byte) random.nextInt();
    try {
      Block block = receive(framed(ByteBuffer.wrap(payload)));
      BlockBuilder copy = new BlockBuilder(block.schema());
      IntStream.range(0, block.rows()).forEach(row -> copy.addRow(block, row));
      assertThat(copy.rows()).isEqualTo(9);
    } catch (ProtocolException refused) {
      assertThat(refused).hasMessageContaining("ROWS frame");
    }
  }

  @Test
  void aLengthOverTheLimitIsRefusedFromTheHeaderAlone() {
    assertThatThrownBy(() -> receive(HexFormat.of().parseHex("06ffffffff")))
        .hasMessage("a ROWS frame of 4294967295 bytes is over the limit of 8388608");
  }

  @Test
  void anOfferHasTheDocumentedBytes() throws IOException {
    MemorySocket socket = new MemorySocket();

    new Offer("S", 258).sendTo(socket.link());

    assertThat(HexFormat.of().formatHex(socket.written()))
        .isEqualTo("0409000000010000005302010000d0ff818c");
  }

  @Test
  void aRefusalArrivesAsOneLineHoweverLongItWas() throws IOException {
    MemorySocket socket = new MemorySocket();
    new RefusedException(RefusedException.Reason.INCOMPATIBLE, "two\nlines" + "東".repeat(9000))
        .sendTo(socket.link());

    assertThatThrownBy(
            () -> new MemorySocket(socket.written()).link().receive().expect(FrameType.COMMITTED))
        .hasFieldOrPropertyWithValue("reason", RefusedException.Reason.INCOMPATIBLE)
        .hasMessageStartingWith("two lines東");
  }

  private static byte[] framed(ByteBuffer... payload) throws IOException {
    MemorySocket socket = new MemorySocket();
    socket.link().send(FrameType.ROWS, payload);
    return socket.written();
  }

  private static Block receive(byte[] frame) throws IOException {
    return RowsPayload.decode(new MemorySocket(frame).link().receive(Frame.MAX_ROWS_BYTES));
  }

  private static Block randomBlock(Random random, int rows) {
    Schema schema =
        Schema.ofStream(
            Stream.of(ColumnType.values()).map(type -> new Column(type.name(), type)).toList());
    BlockBuilder block = new BlockBuilder(schema);
    for (int position = 0; position < schema.size(); position++) {
      for (int row = 0; row < rows; row++) {
        addRandom(random, schema.column(position).type(), block.column(position));
      }
    }
    block.endRows(rows);
    return block.build();
  }

  private static void addRandom(Random random, ColumnType type, ColumnBuilder column) {
    if (random.nextInt(5) == 0) {
      column.addNull();
      return;
    }
    switch (type) {
      case BOOLEAN -> column.addBoolean(random.nextBoolean());
      case FLOAT -> column.addDouble(random.nextGaussian());
      case DECIMAL -> column.addDecimal(BigDecimal.valueOf(random.nextLong(), 12));
      case VARCHAR, VARBINARY -> column.addString("é😀".repeat(random.nextInt(60)));
      default -> column.addLong(random.nextLong() >> (Long.SIZE - Byte.SIZE * type.width()));
    }
  }
}
