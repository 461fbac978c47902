package io.voltlake.check.bench;

import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.table.TableLocation;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.SinkAddress;
import io.voltlake.connector.wire.SinkConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Plays VoltDB's part for a table of accounts that has a mirror with deletion vectors. */
final class MirrorFeed implements AutoCloseable {
  static final String TABLE = "accounts";
  static final String MIRROR = "accounts_mirror";
  static final String POSITION = "voltlake.mirror.partition.";

  /** About 6.5 MB, which is under the limit of a frame. */
  private static final int BLOCK_ROWS = 100_000;

  private static final Schema SCHEMA =
      Schema.ofStream(
          List.of(
              new Column("id", ColumnType.BIGINT),
              new Column("balance", ColumnType.BIGINT),
              new Column("status", ColumnType.VARCHAR)));

  private final BenchLake lake;
  private final SinkConnection connection;
  private final LogTail mirror;
  private final SplittableRandom random = new SplittableRandom(1);
  private final long[] balances;
  private long sequence;
  private long applied;

  /** Starts the daemon, and returns once the mirror has so many rows. */
  MirrorFeed(BenchLake unstarted, long rows) throws IOException {
    balances = new long[Math.toIntExact(rows)];
    lake =
        unstarted
            .set(
                Map.of(
                    "mirror",
                    "true",
                    "view.key",
                    "id",
                    "mirror.interval",
                    "0s",
                    "mirror.deletion.vectors",
                    "true"))
            .start();
    mirror = new LogTail(table());
    connection =
        new SinkConnection(SinkAddress.parse(lake.daemon().address()), Duration.ofMinutes(2));
    connection.connect(Credentials.open("voltdb"));
    BlockBuilder block = new BlockBuilder(SCHEMA);
    for (int id = 0; id < rows; id++) {
      balances[id] = random.nextInt(1_000_000);
      add(block, 1, id);
      if (block.rows() == BLOCK_ROWS || id == rows - 1) {
        connection.send(TABLE, block.build());
      }
    }
    awaitMirror();
  }

  /**
   * Updates so many different accounts, chosen at random. Each gives two rows, as in VoltDB.
   * Returns the milliseconds from the commit of the last of them until the mirror has them all.
   */
  double round(long changes) throws IOException {
    BlockBuilder block = new BlockBuilder(SCHEMA);
    BitSet chosen = new BitSet();
    for (long left = changes; left > 0; ) {
      int id = random.nextInt(balances.length);
      if (!chosen.get(id)) {
        chosen.set(id);
        left--;
        add(block, 3, id);
        balances[id] = random.nextInt(1_000_000);
        add(block, 4, id);
        if (block.rows() == BLOCK_ROWS || left == 0) {
          connection.send(TABLE, block.build());
        }
      }
    }
    Stopwatch round = Stopwatch.start();
    awaitMirror();
    return round.millis();
  }

  private void add(BlockBuilder block, int operation, int id) {
    sequence++;
    long[] values = {
      sequence, System.currentTimeMillis() * 1000, sequence, 0, 0, operation, id, balances[id]
    };
    for (int column = 0; column < values.length; column++) {
      block.column(column).addLong(values[column]);
    }
    block.column(values.length).addString(balances[id] % 10 == 0 ? "frozen" : "open");
    block.endRow();
  }

  private void awaitMirror() {
    Stopwatch waited = Stopwatch.start();
    while (applied < sequence) {
      if (!lake.daemon().isAlive() || waited.seconds() > 600) {
        throw new ClusterException("the mirror stopped; see " + lake.daemon().process().log());
      }
      Waiting.pause(Duration.ofMillis(2));
      mirror.poll().forEach(commit -> applied = commit.slots().getOrDefault(POSITION + 0, applied));
    }
  }

  TableLocation table() {
    return lake.table(MIRROR);
  }

  Usage usage() {
    return lake.usage();
  }

  /** Throws unless the mirror has each account once, with its last balance. */
  void requireEqual() {
    BitSet right = new BitSet();
    long[] rows = {0};
    table()
        .latest()
        .scan(
            List.of("id", "balance"),
            row -> {
              int id = (int) row.getLong(0);
              right.set(id, balances[id] == row.getLong(1));
              rows[0]++;
            });
    if (rows[0] != balances.length || right.cardinality() != balances.length) {
      throw new WrongTableException(
          "the mirror has %s rows, of which %s are right, in place of %s"
              .formatted(rows[0], right.cardinality(), balances.length));
    }
  }

  @Override
  public void close() throws IOException {
    try (lake) {
      connection.close();
    }
  }
}
