package io.voltlake.system.install;

import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.SinkConnection;
import java.io.IOException;
import java.util.List;

/** Delivers rows to a daemon as a connector does. */
record Exports(String address) {
  private static final long START_MICROS = System.currentTimeMillis() * 1000;

  /** Rows of partition 0, exported in the given second since the tests began. */
  void send(String stream, long first, long last, int second) throws IOException {
    send(stream, first, last, second, ColumnType.INTEGER);
  }

  void send(String stream, long first, long last, int second, ColumnType idType)
      throws IOException {
    BlockBuilder block = new BlockBuilder(Schema.ofStream(List.of(new Column("id", idType))));
    for (long sequence = first; sequence <= last; sequence++) {
      long[] row = {
        sequence, START_MICROS + (second - 100) * 1_000_000L, sequence, 0, 0, 1, sequence
      };
      for (int column = 0; column < row.length; column++) {
        block.column(column).addLong(row[column]);
      }
      block.endRow();
    }
    try (SinkConnection connection = SinkConnection.open(address, Credentials.open("voltdb"))) {
      connection.send(stream, block.build());
    }
  }
}
