package io.voltlake.connector.target;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.wire.Acknowledgement;
import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.FrameType;
import io.voltlake.connector.wire.Handshake;
import io.voltlake.connector.wire.Link;
import io.voltlake.connector.wire.Offer;
import io.voltlake.connector.wire.RefusedException;
import io.voltlake.connector.wire.RowsPayload;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** The daemon's end of the protocol, with a fault that a test can change. */
final class FaultyDaemon implements Closeable {
  enum Fault {
    NONE,
    NOT_WRITER,
    HANGS_UP_ON_ROWS,
    HANGS_UP_WHEN_IDLE,
    ACKNOWLEDGES_TOO_FEW,
    FROZEN,
    NEVER_COMMITS
  }

  final List<Block> committed = new CopyOnWriteArrayList<>();
  final AtomicInteger attempts = new AtomicInteger();
  volatile Fault fault;

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();

  FaultyDaemon(Fault fault) throws IOException {
    this.fault = fault;
    threads.submit(
        () -> {
          while (true) {
            Socket socket = listener.accept();
            threads.submit(() -> serve(socket));
          }
        });
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  private Void serve(Socket socket) throws IOException {
    try (Link link = new Link(socket, Duration.ofMinutes(1))) {
      if (fault == Fault.FROZEN) {
        attempts.incrementAndGet();
        socket.getInputStream().readAllBytes();
      } else {
        Handshake.asDaemon(link, Credentials.open("voltdb"));
        while (take(link)) {}
      }
    }
    return null;
  }

  private boolean take(Link link) throws IOException {
    Offer offer = Offer.read(link.receive());
    link.send(FrameType.PROCEED);
    Block block = RowsPayload.decode(link.receive(offer.bytes()));
    Fault now = fault;
    attempts.incrementAndGet();
    switch (now) {
      case NONE, HANGS_UP_WHEN_IDLE -> {
        committed.add(block);
        new Acknowledgement(1, block.rows(), 0).sendTo(link);
      }
      case NOT_WRITER ->
          new RefusedException(RefusedException.Reason.NOT_WRITER, "a standby").sendTo(link);
      case ACKNOWLEDGES_TOO_FEW -> new Acknowledgement(1, block.rows() - 1, 0).sendTo(link);
      case FROZEN, NEVER_COMMITS -> link.peek();
      case HANGS_UP_ON_ROWS -> link.close();
    }
    return now == Fault.NONE;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
