package io.voltlake.check.minio;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** What the proxy does to a request, before or instead of passing it on. */
public final class Fault {
  /**
   * Returns whether the request is dealt with; if not, it goes on to later rules and the server.
   */
  interface Action {
    boolean apply(Exchange exchange) throws IOException, InterruptedException;
  }

  private final Action action;

  Fault(Action action) {
    this.action = action;
  }

  /** Resets the connection. The server sees nothing. */
  public static Fault down() {
    return new Fault(
        exchange -> {
          exchange.hangUp();
          return true;
        });
  }

  public static Fault latency(Duration delay) {
    return new Fault(
        exchange -> {
          TimeUnit.NANOSECONDS.sleep(delay.toNanos());
          return false;
        });
  }

  /** Flips a bit of the request's body on its way to the server. */
  public static Fault damage() {
    return new Fault(
        exchange -> {
          exchange.damageRequest();
          return false;
        });
  }

  /** 503 SlowDown. */
  public static Fault throttle() {
    return error(503, "SlowDown");
  }

  /** The 409 with which AWS answers a conditional write that neither won nor lost. */
  public static Fault conflict() {
    return error(409, "ConditionalRequestConflict");
  }

  /** 403 AccessDenied. */
  public static Fault refuse() {
    return error(403, "AccessDenied");
  }

  /** Answers with an S3 error. The server sees nothing. */
  public static Fault error(int status, String code) {
    return new Fault(
        exchange -> {
          exchange.answerError(status, code);
          return true;
        });
  }

  /** The server carries out the request, and the client's connection is reset. */
  public static Fault loseReply() {
    return new Fault(
        exchange -> {
          exchange.forward();
          exchange.hangUp();
          return true;
        });
  }

  /**
   * The client's connection is reset now, and the server carries out the request later. To make the
   * client run into its own time-out instead, use {@link FaultProxy#hold}.
   */
  public static Fault applyLate(Duration delay) {
    return new Fault(
        exchange -> {
          exchange.hangUp();
          TimeUnit.NANOSECONDS.sleep(delay.toNanos());
          exchange.forward();
          return true;
        });
  }

  boolean apply(Exchange exchange) throws IOException, InterruptedException {
    return action.apply(exchange);
  }
}
