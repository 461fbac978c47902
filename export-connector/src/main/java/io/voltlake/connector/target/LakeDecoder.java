package io.voltlake.connector.target;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.wire.DaemonThreads;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.voltdb.export.AdvertisedDataSource;
import org.voltdb.exportclient.ExportDecoderBase;
import org.voltdb.exportclient.ExportRow;

/**
 * Exports one partition of one stream. VoltDB drops a block when a callback returns or throws
 * anything but RestartBlockException, so every failure, even an Error, becomes that.
 *
 * <p>This class is public only because its subclass has another class loader: see {@link
 * GuavaLinker}.
 */
public abstract class LakeDecoder extends ExportDecoderBase {
  /** More than VoltDB's usual block, and with the largest row still well under the frame limit. */
  private static final int SPLIT_BYTES = 3 << 20;

  private static final long FAILURE_PAUSE_MILLIS = 1000;

  /** Made in advance, since there may be no memory when it is needed. */
  private final RestartBlockException restart = new RestartBlockException(false);

  private final RowCollector rows = new RowCollector();
  private final BlockSender sender;
  private final ExportLog log;
  private final ExecutorService executor;

  protected LakeDecoder(AdvertisedDataSource source, BlockSender sender, ExportLog log) {
    super(source);
    this.sender = sender;
    this.log = log;
    // A thread of its own lets this partition share a commit with the others.
    ThreadPoolExecutor thread =
        new ThreadPoolExecutor(
            1,
            1,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            DaemonThreads.named("voltlake-" + source.tableName + "-" + source.partitionId));
    thread.allowCoreThreadTimeOut(true);
    this.executor = thread;
  }

  /** VoltDB's basic export engine makes its calls on this thread. The advanced one has its own. */
  protected final ExecutorService thread() {
    return executor;
  }

  /**
   * The advanced engine asks for the block in hand this way. It calls from a thread that runs
   * transactions, so this must not wait.
   */
  @Override
  public void pause() {
    sender.pause();
  }

  @Override
  public void resume() {
    sender.resume();
  }

  @Override
  public void onBlockStart(ExportRow first) {
    rows.discard();
  }

  @Override
  public boolean processRow(ExportRow row) throws RestartBlockException {
    try {
      if (rows.sizeInBytes() >= SPLIT_BYTES || !rows.fits(row)) {
        flush();
      }
      rows.add(row);
      return true;
    } catch (Throwable failure) {
      throw restartAfter(failure);
    }
  }

  /** The rows may be only the block's first; when VoltDB sends it all again, those are repeats. */
  @Override
  public void onBlockCompletion(ExportRow last) throws RestartBlockException {
    try {
      flush();
    } catch (Throwable failure) {
      throw restartAfter(failure);
    }
  }

  private void flush() throws RestartBlockException, InterruptedException {
    Block block = rows.take();
    if (block != null && !sender.deliver(block)) {
      throw restart;
    }
  }

  private RestartBlockException restartAfter(Throwable failure) {
    try {
      rows.discard();
      sender.disconnect();
      if (!(failure instanceof RestartBlockException)) {
        log.failed(m_source.tableName, failure);
        sender.backOff(FAILURE_PAUSE_MILLIS);
      }
    } catch (Throwable ignored) {
      // Restarting the block matters more than reporting why.
    }
    return restart;
  }

  /**
   * Waits until the block in hand is back with VoltDB, or the next decoder could acknowledge past
   * it. The wait is short, because a closed sender lets go at once.
   */
  @Override
  public void sourceNoLongerAdvertised(AdvertisedDataSource source) {
    sender.close();
    executor.shutdown();
    boolean interrupted = false;
    while (!executor.isTerminated()) {
      try {
        executor.awaitTermination(1, TimeUnit.MINUTES);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
