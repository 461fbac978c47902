package io.voltlake.connector.target;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.wire.RefusedException;
import io.voltlake.connector.wire.RefusedException.Reason;
import io.voltlake.connector.wire.SinkAddress;
import io.voltlake.connector.wire.SinkConnection;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Takes one decoder's blocks to whichever daemon is the writer, for as long as that takes. */
final class Courier {
  private static final long FIRST_PAUSE_MILLIS = 20;

  /** Short, so that a new writer is found within a second. */
  private static final long LONGEST_PAUSE_MILLIS = 500;

  /** For rows that no retry will mend until an operator acts. */
  private static final long INCOMPATIBLE_PAUSE_MILLIS = 3000;

  private final String stream;
  private final Daemons daemons;
  private final ExportLog log;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile @Nullable SinkConnection connection;
  private @Nullable SinkAddress connectedTo;

  Courier(String stream, Daemons daemons, ExportLog log) {
    this.stream = stream;
    this.daemons = daemons;
    this.log = log;
  }

  /** Returns true once the block is committed, or false if this courier was closed first. */
  boolean deliver(Block block) throws InterruptedException {
    long pause = FIRST_PAUSE_MILLIS;
    while (!isClosed()) {
      Map<SinkAddress, IOException> failures = new LinkedHashMap<>();
      for (SinkAddress address : daemons.inOrder()) {
        try {
          send(address, block);
          daemons.committedBy(address);
          log.delivered(stream, address);
          return true;
        } catch (IOException e) {
          failures.put(address, e);
        }
      }
      if (!isClosed()) {
        log.undelivered(stream, failures);
        boolean stuck = failures.values().stream().anyMatch(Courier::isIncompatible);
        pause(stuck ? INCOMPATIBLE_PAUSE_MILLIS : pause);
        pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
      }
    }
    return false;
  }

  private void send(SinkAddress address, Block block) throws IOException {
    if (daemons.isSilent(address)) {
      throw new SocketTimeoutException("still silent");
    }
    SinkConnection kept = address.equals(connectedTo) ? connection : null;
    try {
      (kept != null ? kept : connect(address)).send(stream, block);
    } catch (IOException e) {
      disconnect();
      if (e instanceof SocketTimeoutException) {
        daemons.fellSilent(address);
      } else if (kept != null && !(e instanceof RefusedException)) {
        send(address, block); // The daemon may only have closed an idle connection.
        return;
      }
      throw e;
    }
  }

  private SinkConnection connect(SinkAddress address) throws IOException {
    disconnect();
    SinkConnection fresh = daemons.newConnection(address);
    connection = fresh;
    // Checked after the connection is published, so that either this or close() sees the other.
    if (isClosed()) {
      throw new IOException("VoltDB closed the decoder");
    }
    fresh.connect(daemons.credentials());
    connectedTo = address;
    return fresh;
  }

  /** Drops the connection, whose state is unknown after any failure. */
  void disconnect() {
    connectedTo = null;
    closeConnection();
  }

  /** Waits for half to all of the time, or until closed. */
  void pause(long millis) throws InterruptedException {
    closed.await(
        ThreadLocalRandom.current().nextLong(millis / 2, millis + 1), TimeUnit.MILLISECONDS);
  }

  /** Makes a delivery in another thread return at once. */
  void close() {
    closed.countDown();
    closeConnection();
  }

  private void closeConnection() {
    SinkConnection current = connection;
    if (current != null) {
      current.close();
    }
  }

  private boolean isClosed() {
    return closed.getCount() == 0;
  }

  private static boolean isIncompatible(IOException failure) {
    return failure instanceof RefusedException
        && ((RefusedException) failure).reason() == Reason.INCOMPATIBLE;
  }
}
