package io.voltlake.system.direct;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.connector.wire.Acknowledgement;
import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.SinkConnection;
import io.voltlake.system.Site;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Blocks as a connector makes them, and their delivery without VoltDB. */
final class Rows {
  private static final long EXPORTED_MICROS = 1_700_000_000_000_000L;

  private Rows() {}

  static List<Long> range(long first, long last) {
    return LongStream.rangeClosed(first, last).boxed().toList();
  }

  /** Rows of partition 0 whose ids are their sequence numbers. */
  static Block of(long first, long last) {
    return of(0, first, last, ColumnType.VARBINARY, 8);
  }

  /** As {@link #of(long, long)}, with a column {@code note} that does not compress. */
  static Block of(int partition, long first, long last, ColumnType noteType, int noteBytes) {
    BlockBuilder block =
        new BlockBuilder(
            Schema.ofStream(
                List.of(new Column("id", ColumnType.BIGINT), new Column("note", noteType))));
    SplittableRandom random = new SplittableRandom(first);
    byte[] note = new byte[noteBytes];
    for (long id = first; id <= last; id++) {
      long[] values = {id, EXPORTED_MICROS + 1000 * id, id, partition, 0, 1, id};
      for (int column = 0; column < values.length; column++) {
        block.column(column).addLong(values[column]);
      }
      if (noteType == ColumnType.VARBINARY) {
        random.nextBytes(note);
        block.column(values.length).addBytes(note, 0, noteBytes);
      } else {
        block.column(values.length).addNull();
      }
      block.endRow();
    }
    return block.build();
  }

  static Acknowledgement send(String address, String stream, Block block) throws IOException {
    try (SinkConnection connection = SinkConnection.open(address, Credentials.open("voltdb"))) {
      return connection.send(stream, block);
    }
  }

  /** Sends until acknowledged, as a connector does. */
  static void deliver(String address, String stream, Block block) {
    Site.patiently()
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(() -> send(address, stream, block) != null);
  }
}
