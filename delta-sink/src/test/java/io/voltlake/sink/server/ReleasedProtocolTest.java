package io.voltlake.sink.server;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import io.voltlake.connector.wire.Acknowledgement;
import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.RefusedException.Reason;
import io.voltlake.connector.wire.RowsPayload;
import io.voltlake.connector.wire.SinkConnection;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.commit.Sink;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Replays wire protocol 1 as the first release speaks it. The files in {@code protocol-1/} were
 * recorded from that release's jars, with no token. Never record them again from a later build.
 */
@Timeout(120)
class ReleasedProtocolTest {
  private static final int PREAMBLE_BYTES = 9;

  /** The first frame in each direction holds random bytes, so comparisons start after it. */
  private static final int AFTER_CHALLENGE = PREAMBLE_BYTES + 29;

  private static final int AFTER_HELLO = PREAMBLE_BYTES + 43;

  private final CompletableFuture<Batch> submitted = new CompletableFuture<>();
  private FutureTask<byte[]> sentToReleasedDaemon;

  @Test
  void theDaemonUnderstandsAReleasedConnectorAndAnswersAsItExpects() throws Exception {
    byte[] answers;
    try (BlockServer server =
            BlockServer.start(ServerSettingsTest.settings("listen=127.0.0.1:0"), new Accepting());
        Socket socket = new Socket(server.address().getAddress(), server.address().getPort())) {
      answers = replay("stored-connector", socket);
    }

    assertThat(submitted.get().blocks())
        .singleElement()
        .extracting(RowsPayload::encode)
        .isEqualTo(RowsPayload.encode(recordedBlock()));
    byte[] released = recorded("stored-daemon");
    byte[] welcomeAndProceed = Arrays.copyOfRange(released, AFTER_CHALLENGE, AFTER_CHALLENGE + 22);
    byte[] committed = Arrays.copyOfRange(released, released.length - 33, released.length);
    assertThat(answers)
        .startsWith(Arrays.copyOf(released, PREAMBLE_BYTES))
        .containsSequence(welcomeAndProceed)
        .endsWith(committed);
  }

  @Test
  void theConnectorSendsWhatAReleasedDaemonExpects() throws Exception {
    assertThat(sendToReleasedDaemon("stored-daemon", recordedBlock()).stored()).isEqualTo(2);

    byte[] released = recorded("stored-connector");
    assertThat(sentToReleasedDaemon.get())
        .hasSameSizeAs(released)
        .startsWith(Arrays.copyOf(released, PREAMBLE_BYTES))
        .endsWith(Arrays.copyOfRange(released, AFTER_HELLO, released.length));
  }

  @Test
  void aDateForAReleasedDaemonIsNotAcknowledgedAndNamesWhatToUpgrade() {
    Block block = new Rows("id BIGINT", "born DATE").add(1, 1, 19782).build();

    assertThatThrownBy(() -> sendToReleasedDaemon("date-daemon", block))
        .hasFieldOrPropertyWithValue("reason", Reason.WRONG_VERSION)
        .hasMessage(
            "column born is a DATE, which this daemon is too old to store; upgrade the daemon");
  }

  /** A row with a value of each of the release's nine types, and a row of nulls. */
  private static Block recordedBlock() {
    String[] columns =
        Arrays.stream(
                "TINYINT SMALLINT INTEGER BIGINT FLOAT DECIMAL TIMESTAMP VARCHAR VARBINARY"
                    .split(" ", -1))
            .map(type -> "a_" + type + " " + type)
            .toArray(String[]::new);
    Object[] values = {
      -7,
      -300,
      70_000,
      -5_000_000_000L,
      1.5,
      new BigDecimal("-12.25"),
      1_700_000_000_123_456L,
      "Zürich",
      new byte[] {0, -1}
    };
    long exported = 1_798_185_316_410_000L;
    Block rows =
        new Rows(columns)
            .add(new Rows.Id(0, 1, exported), values)
            .add(new Rows.Id(0, 2, exported), new Object[columns.length])
            .build();
    Block transactionIds = new Rows().add(101).add(102).build();
    return new Block(
        rows.schema(),
        rows.rows(),
        IntStream.range(0, rows.schema().size())
            .mapToObj(at -> (at == Schema.TRANSACTION_ID ? transactionIds : rows).column(at))
            .toList());
  }

  private Acknowledgement sendToReleasedDaemon(String recording, Block block) throws IOException {
    try (ServerSocket daemon = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      sentToReleasedDaemon =
          new FutureTask<>(
              () -> {
                try (Socket socket = daemon.accept()) {
                  return replay(recording, socket);
                }
              });
      new Thread(sentToReleasedDaemon).start();
      try (SinkConnection connection =
          SinkConnection.open("127.0.0.1:" + daemon.getLocalPort(), Credentials.open("voltdb"))) {
        return connection.send("ORDERS", block);
      }
    }
  }

  /** Sends one side of a recorded session, and returns all that the other side says. */
  private static byte[] replay(String recording, Socket socket) throws IOException {
    socket.getOutputStream().write(recorded(recording));
    socket.shutdownOutput();
    return socket.getInputStream().readAllBytes();
  }

  private static byte[] recorded(String name) throws IOException {
    try (InputStream in =
        ReleasedProtocolTest.class.getResourceAsStream("protocol-1/" + name + ".bin")) {
      return requireNonNull(in).readAllBytes();
    }
  }

  private final class Accepting implements Sink {
    @Override
    public CompletableFuture<Receipt> submit(Batch batch) {
      submitted.complete(batch);
      return CompletableFuture.completedFuture(new Receipt(1, 2, 0));
    }

    @Override
    public CompletableFuture<Map<String, Long>> progress(String stream) {
      throw new UnsupportedOperationException();
    }
  }
}
