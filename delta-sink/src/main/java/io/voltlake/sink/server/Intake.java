package io.voltlake.sink.server;

import static java.util.Objects.requireNonNullElse;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.wire.Acknowledgement;
import io.voltlake.connector.wire.FrameType;
import io.voltlake.connector.wire.Link;
import io.voltlake.connector.wire.Offer;
import io.voltlake.connector.wire.RefusedException;
import io.voltlake.connector.wire.RefusedException.Reason;
import io.voltlake.connector.wire.RowsPayload;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Sink;
import io.voltlake.sink.commit.TableId;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Takes one offered frame from a connector to the sink, and answers it. */
final class Intake {
  /**
   * After this long a block is refused, so that its connector can leave a daemon that has lost its
   * store.
   */
  static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

  private static final long KEEP_ALIVE_MILLIS = 500;

  /**
   * The heap that the objects around one column take, here and in the commit. It outweighs the
   * values in a wide block of few rows: one row of 1,000 columns is a frame of 14 KB, but 400 KB of
   * heap.
   */
  private static final int HEAP_PER_COLUMN = 400;

  /** A column takes at least a name's length, one letter and a type in its frame. */
  private static final int LEAST_BYTES_PER_COLUMN = 9;

  private final Patience patience = new Patience(LONGEST_WAIT);
  private final Sink sink;
  private final ByteBudget budget;
  private final BooleanSupplier closing;

  Intake(Sink sink, ByteBudget budget, BooleanSupplier closing) {
    this.sink = sink;
    this.budget = budget;
    this.closing = closing;
  }

  /** Returns after acknowledging the rows. The caller sends a {@link RefusedException} on. */
  void take(Link link, Offer offer) throws IOException, InterruptedException {
    if (TableId.of(offer.stream()).kind() != TableId.Kind.STREAM) {
      throw new RefusedException(
          Reason.INCOMPATIBLE,
          offer.stream()
              + " names a table that Voltlake keeps beside a stream's own; rename the stream");
    }
    Future<Receipt> commit = submit(link, offer);
    Duration allowed = patience.of(offer.stream());
    long start = System.nanoTime();
    Receipt receipt;
    try {
      receipt = await(commit, allowed, link, () -> false, offer.stream() + ": the commit");
    } finally {
      patience.waited(offer.stream(), allowed, Duration.ofNanos(System.nanoTime() - start));
    }
    new Acknowledgement(receipt.version(), receipt.stored(), receipt.repeats()).sendTo(link);
  }

  /** The bytes stay claimed for as long as the sink has them, even if the connector leaves. */
  private Future<Receipt> submit(Link link, Offer offer) throws IOException, InterruptedException {
    ByteBudget.Claim claim = budget.claim(offer.stream(), mostHeap(offer));
    Future<Receipt> commit = null;
    try {
      await(
          claim.granted(),
          LONGEST_WAIT,
          link,
          closing,
          offer.stream() + ": the wait for listen.memory");
      link.send(FrameType.PROCEED);
      Block block = RowsPayload.decode(link.receive(offer.bytes()));
      claim.resize(heap(offer, block));
      commit =
          sink.submit(Batch.inOrder(offer.stream(), block))
              .whenComplete((receipt, failure) -> claim.release());
      return commit;
    } finally {
      if (commit == null) {
        claim.release();
      }
    }
  }

  /** An offer does not say how many columns follow, so this assumes as many as could fit. */
  private static long mostHeap(Offer offer) {
    long columns = Math.min(RowsPayload.MAX_COLUMNS, offer.bytes() / LEAST_BYTES_PER_COLUMN);
    return offer.bytes() + columns * HEAP_PER_COLUMN;
  }

  private static long heap(Offer offer, Block block) {
    return offer.bytes()
        + block.schema().columns().stream()
            .mapToLong(column -> HEAP_PER_COLUMN + column.name().length())
            .sum();
  }

  /** Waits while telling the connector that this daemon is alive. */
  private static <T> T await(
      Future<T> result, Duration allowed, Link link, BooleanSupplier giveUp, String what)
      throws IOException, InterruptedException {
    for (long waited = 0; waited < allowed.toMillis(); waited += KEEP_ALIVE_MILLIS) {
      if (giveUp.getAsBoolean()) {
        throw new RefusedException(Reason.UNAVAILABLE, "the daemon is stopping");
      }
      try {
        return result.get(KEEP_ALIVE_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        link.send(FrameType.WORKING);
      } catch (ExecutionException e) {
        throw onTheWire(Refusal.of(requireNonNullElse(e.getCause(), e)));
      }
    }
    throw new RefusedException(
        Reason.UNAVAILABLE,
        what + " has taken over " + allowed.toSeconds() + " s; the store is slow or away");
  }

  private static RefusedException onTheWire(Refusal refusal) {
    Reason reason =
        switch (refusal.reason()) {
          case NOT_WRITER -> Reason.NOT_WRITER;
          case UNAVAILABLE -> Reason.UNAVAILABLE;
          case INCOMPATIBLE -> Reason.INCOMPATIBLE;
        };
    return new RefusedException(reason, String.valueOf(refusal.getMessage()));
  }
}
