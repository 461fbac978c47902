package io.voltlake.check.minio;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;

/**
 * One request that the proxy keeps from the server, and leaves unanswered, until it is released.
 */
public final class HeldRequest {
  private final CountDownLatch arrived = new CountDownLatch(1);
  private final CountDownLatch released = new CountDownLatch(1);
  private volatile int status;

  HeldRequest() {}

  public boolean hasArrived() {
    return arrived.getCount() == 0;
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
    arrived.countDown();
    released.await();
    HttpMessage reply = exchange.forward();
    status = Integer.parseInt(reply.word(1));
    exchange.answer(reply);
    return true;
  }
}
