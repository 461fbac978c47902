package io.voltlake.system;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.connector.wire.Acknowledgement;
import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.RefusedException;
import io.voltlake.connector.wire.SinkConnection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ObjLongConsumer;
import java.util.stream.LongStream;

/** Sends rows as a connector does. Row n has the id and the sequence number n, in partition 0. */
public final class Feed {
  private static final long START_MICROS = 1_750_000_000_000_000L;

  private Feed() {}

  public static List<Long> ids(long first, long last) {
    return LongStream.rangeClosed(first, last).boxed().toList();
  }

  public static Block rows(long first, long last) {
    return rows(first, last, List.of(), (row, id) -> {});
  }

  /** With more columns after the id, at positions from 7, that {@code values} fills. */
  public static Block rows(
      long first, long last, List<Column> more, ObjLongConsumer<BlockBuilder> values) {
    List<Column> columns = new ArrayList<>(List.of(new Column("id", ColumnType.BIGINT)));
    columns.addAll(more);
    BlockBuilder builder = new BlockBuilder(Schema.ofStream(columns));
    for (long id = first; id <= last; id++) {
      long[] fixed = {id, START_MICROS + 1000 * id, id, 0, 0, 1, id};
      for (int position = 0; position < fixed.length; position++) {
        builder.column(position).addLong(fixed[position]);
      }
      values.accept(builder, id);
      builder.endRow();
    }
    return builder.build();
  }

  /** One attempt. */
  public static Acknowledgement send(DaemonProcess daemon, String stream, Block block)
      throws IOException {
    try (SinkConnection connection =
        SinkConnection.open(daemon.address(), Credentials.open("voltdb"))) {
      return connection.send(stream, block);
    }
  }

  /** One attempt, on a thread of its own. */
  public static CompletableFuture<Acknowledgement> startSending(
      DaemonProcess daemon, String stream, Block block) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return send(daemon, stream, block);
          } catch (IOException e) {
            throw new CompletionException(e);
          }
        },
        task -> new Thread(task).start());
  }

  /** Tries until the daemon acknowledges the block. */
  public static Acknowledgement deliver(DaemonProcess daemon, String stream, Block block) {
    AtomicReference<Acknowledgement> answer = new AtomicReference<>();
    Site.patiently()
        .untilAsserted(
            () ->
                assertThatCode(() -> answer.set(send(daemon, stream, block)))
                    .doesNotThrowAnyException());
    return requireNonNull(answer.get());
  }

  /** Waits for an attempt to end without an acknowledgement. */
  public static void assertRefused(CompletableFuture<Acknowledgement> attempt) {
    assertThat(attempt)
        .failsWithin(Site.PATIENCE)
        .withThrowableThat()
        .withCauseInstanceOf(IOException.class);
  }

  /** Sends a block that must be refused. */
  public static RefusedException refusal(DaemonProcess daemon, String stream, Block block) {
    return assertThrows(RefusedException.class, () -> send(daemon, stream, block));
  }
}
