package io.voltlake.sink.admin;

import java.util.Locale;

/** How a stream is doing, in one word. */
enum StreamState {
  /** Rows were committed in the last minute. */
  FLOWING,
  /** Nothing is waiting, and no row came in the last minute. */
  IDLE,
  /** Rows get to the lake later than {@code admin.behind.after}. It needs volt.servers. */
  BEHIND,
  /** The last attempt was refused, and the source will try again. */
  RETRYING,
  /** Rows have waited for longer than {@code admin.stuck.after}, or need an operator. */
  STUCK;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
