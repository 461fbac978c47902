package io.voltlake.sink.storage;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends a request again until it succeeds, is refused for good, or runs out of time. */
final class Retries {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);

  /** One sending of a request. A {@link StoreRefusal} means that another would not help. */
  interface Attempt<T> {
    T run() throws IOException;
  }

  private final Duration limit;
  private final CountDownLatch stopped = new CountDownLatch(1);

  Retries(Duration limit) {
    this.limit = limit;
  }

  /** A failure reads "PATH: cannot VERB: " and then the last attempt's message. */
  <T> T run(String verb, BucketPath path, Attempt<T> attempt) throws IOException {
    String cannot = path + ": cannot " + verb + ": ";
    Backoff backoff = new Backoff(limit);
    while (stopped.getCount() > 0) {
      try {
        return attempt.run();
      } catch (StoreRefusal e) {
        throw new StoreRefusal(cannot + e.getMessage());
      } catch (IOException e) {
        OptionalLong pause = backoff.nextMillis();
        if (pause.isEmpty() && !Thread.currentThread().isInterrupted()) {
          throw new IOException(cannot + e.getMessage(), e.getCause());
        }
        LOG.debug("Trying again: {}{}", cannot, e.getMessage());
        pause(pause.orElse(0), cannot);
      }
    }
    throw new IOException(cannot + "the store is closed");
  }

  /** Ends the pauses under way, and lets no further attempt start. */
  void stop() {
    stopped.countDown();
  }

  private void pause(long millis, String cannot) throws InterruptedIOException {
    try {
      stopped.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException(cannot + "interrupted");
    }
  }
}
