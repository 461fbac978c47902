package io.voltlake.check.minio;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/**
 * One request that the proxy keeps from the server, and leaves unanswered, until it is released.
 */
public final class HeldRequest {
  private final CompletableFuture<Exchange> arrival = new CompletableFuture<>();
  private final CountDownLatch released = new CountDownLatch(1);
  private volatile int status;

  HeldRequest() {}

  public boolean hasArrived() {
    return arrival.isDone();
  }

  /** Resets the client's connection once the request is here, and goes on holding the request. */
  public void hangUp() throws IOException {
    arrival.join().hangUp();
  }

  /** Sends the request on, even if its client has given up or died. */
  public void release() {
    released.countDown();
  }

  /** The HTTP status with which the server answered, or 0 until it has. */
  public int status() {
    return status;
  }

  boolean hold(Exchange exchange) throws IOException, InterruptedException {
    arrival.complete(exchange);
    released.await();
    HttpMessage reply = exchange.forward();
    status = Integer.parseInt(reply.word(1));
    exchange.answer(reply);
    return true;
  }
}
