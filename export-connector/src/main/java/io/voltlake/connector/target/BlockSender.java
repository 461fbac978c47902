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
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Takes one decoder's blocks to whichever daemon is the writer, for as long as that takes. */
final class BlockSender {
  private static final long FIRST_PAUSE_MILLIS = 20;

  /** Short, so that a new writer is found within a second. */
  private static final long LONGEST_PAUSE_MILLIS = 500;

  /** For rows that no retry will mend until an operator acts. */
  private static final long INCOMPATIBLE_PAUSE_MILLIS = 3000;

  private final String stream;
  private final Daemons daemons;
  private final ExportLog log;
  private boolean closed;
  private boolean paused;
  private volatile @Nullable SinkConnection connection;
  private @Nullable SinkAddress connectedTo;

  BlockSender(String stream, Daemons daemons, ExportLog log) {
    this.stream = stream;
    this.daemons = daemons;
    this.log = log;
  }

  /** Returns true once the block is committed, or false if it was closed or paused first. */
  boolean deliver(Block block) throws InterruptedException {
    long pause = FIRST_PAUSE_MILLIS;
    while (!isStopped()) {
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
      if (!isStopped()) {
        log.undelivered(stream, failures);
        boolean stuck = failures.values().stream().anyMatch(BlockSender::needsOperator);
        backOff(stuck ? INCOMPATIBLE_PAUSE_MILLIS : pause);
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
    // Checked after the connection is published, so that a concurrent close() or pause() is either
    // seen here or finds the connection and closes it.
    if (isStopped()) {
      throw new IOException("VoltDB closed or paused the decoder");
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

  /** Waits for half to all of the time, or until closed or paused. */
  @SuppressWarnings("WaitNotInLoop") // Waking early only makes the next try earlier.
  synchronized void backOff(long millis) throws InterruptedException {
    if (!isStopped()) {
      wait(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1));
    }
  }

  /** Makes a delivery in another thread return at once, and every later one too. */
  synchronized void close() {
    closed = true;
    pause();
  }

  /** Does the same as {@link #close}, until {@link #resume}. */
  synchronized void pause() {
    paused = true;
    notifyAll();
    closeConnection();
  }

  synchronized void resume() {
    paused = false;
  }

  private void closeConnection() {
    SinkConnection current = connection;
    if (current != null) {
      current.close();
    }
  }

  private synchronized boolean isStopped() {
    return closed || paused;
  }

  private static boolean needsOperator(IOException failure) {
    Reason reason =
        failure instanceof RefusedException ? ((RefusedException) failure).reason() : null;
    return reason == Reason.INCOMPATIBLE || reason == Reason.WRONG_VERSION;
  }
}
