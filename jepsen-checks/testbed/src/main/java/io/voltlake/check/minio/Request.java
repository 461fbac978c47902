package io.voltlake.check.minio;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * What a fault's condition can see of a request.
 *
 * @param path decoded, as in {@code /lake/orders/_delta_log/00000000000000000001.json}
 * @param conditional whether it carries If-None-Match
 */
public record Request(String method, String path, String query, boolean conditional) {
  public boolean isWrite() {
    return !method.equals("GET") && !method.equals("HEAD");
  }

  /** Whether it creates an entry of a Delta log. */
  public boolean isCommit() {
    return method.equals("PUT") && path.contains("/_delta_log/") && path.endsWith(".json");
  }

  public static Predicate<Request> any() {
    return request -> true;
  }

  /** Writes below a directory at any depth of the bucket, such as {@code orders/_delta_log}. */
  public static Predicate<Request> writesUnder(String directory) {
    return request -> request.isWrite() && request.path.contains("/" + directory + "/");
  }

  /** The first few requests that it is asked about. Put it last in an {@code and}. */
  public static Predicate<Request> first(int count) {
    AtomicLong seen = new AtomicLong();
    return request -> seen.getAndIncrement() < count;
  }

  /**
   * The first request that it is asked about, and every nth after. Put it last in an {@code and}.
   */
  public static Predicate<Request> oneIn(int period) {
    AtomicLong seen = new AtomicLong();
    return request -> seen.getAndIncrement() % period == 0;
  }
}
