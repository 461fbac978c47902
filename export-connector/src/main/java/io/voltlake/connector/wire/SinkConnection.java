package io.voltlake.connector.wire;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.wire.RefusedException.Reason;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A blocking connection to one daemon, for one thread. Closing it from another ends any wait at
 * once. After a failure, close it and send the rows again on a new one: the daemon drops repeats.
 */
public final class SinkConnection implements Closeable {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);
  private static final Executor LOOKUPS =
      Executors.newCachedThreadPool(DaemonThreads.named("voltlake-lookup"));

  private final SinkAddress address;
  private final Duration timeout;
  private final Socket socket = new Socket();
  private final Link link;
  private final CompletableFuture<InetSocketAddress> lookup = new CompletableFuture<>();

  /** A connection that is not yet made, and gives up on a daemon that is silent for so long. */
  public SinkConnection(SinkAddress address, Duration timeout) {
    this.address = address;
    this.timeout = timeout;
    this.link = new Link(socket, timeout);
  }

  /** Connects to {@code host:port}, with a timeout of a minute. */
  public static SinkConnection open(String address, Credentials credentials) throws IOException {
    SinkConnection connection = new SinkConnection(SinkAddress.parse(address), DEFAULT_TIMEOUT);
    try {
      connection.connect(credentials);
      return connection;
    } catch (IOException e) {
      connection.close();
      throw e;
    }
  }

  public void connect(Credentials credentials) throws IOException {
    link.connect(resolve());
    socket.setTcpNoDelay(true);
    Handshake.asConnector(link, address, credentials);
  }

  /**
   * Sends a block as one frame, and returns when the table durably holds it.
   *
   * @throws RefusedException if the daemon said no
   * @throws SocketTimeoutException if the daemon fell silent
   */
  public Acknowledgement send(String stream, Block block) throws IOException {
    ByteBuffer[] payload = RowsPayload.encode(block);
    new Offer(stream, Link.length(payload)).sendTo(link);
    awaitAnswer().expect(FrameType.PROCEED);
    link.send(FrameType.ROWS, payload);
    Acknowledgement answer = awaitAcknowledgement(block);
    if (answer.stored() + answer.repeats() != block.rows()) {
      throw new ProtocolException(
          "the daemon acknowledged "
              + (answer.stored() + answer.repeats())
              + " of "
              + block.rows()
              + " rows");
    }
    return answer;
  }

  /** A daemon that is older than a column's type calls the frame malformed; name the true cause. */
  private Acknowledgement awaitAcknowledgement(Block block) throws IOException {
    try {
      return Acknowledgement.read(awaitAnswer());
    } catch (RefusedException refusal) {
      for (Column column : block.schema().columns()) {
        if (String.valueOf(refusal.getMessage())
            .endsWith("unknown column type " + column.type().code())) {
          throw new RefusedException(
              Reason.WRONG_VERSION,
              "column "
                  + column.name()
                  + " is a "
                  + column.type()
                  + ", which this daemon is too old to store; upgrade the daemon");
        }
      }
      throw refusal;
    }
  }

  private Frame awaitAnswer() throws IOException {
    Frame frame = link.receive();
    while (frame.type() == FrameType.WORKING) {
      frame = link.receive();
    }
    return frame;
  }

  /** A name lookup cannot be interrupted, so another thread makes it. */
  private InetSocketAddress resolve() throws IOException {
    LOOKUPS.execute(() -> lookup.complete(new InetSocketAddress(address.host(), address.port())));
    try {
      InetSocketAddress found = lookup.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (found.isUnresolved()) {
        throw new UnknownHostException("no host is named " + address.host());
      }
      return found;
    } catch (TimeoutException e) {
      throw new SocketTimeoutException("the name server is silent");
    } catch (ExecutionException e) {
      throw new IOException("the connection was closed", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while looking up " + address.host());
    }
  }

  @Override
  public void close() {
    lookup.completeExceptionally(new SocketException("closed"));
    link.close();
  }
}
