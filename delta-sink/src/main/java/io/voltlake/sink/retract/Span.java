package io.voltlake.sink.retract;

import io.voltlake.sink.commit.IdentityRange;

/** The rows of a partition numbered {@code first} to {@code last} and not after {@code upTo}. */
record Span(long first, long last, long upTo) {
  boolean covers(long sequence, long micros) {
    return first <= sequence && sequence <= last && micros <= upTo;
  }

  IdentityRange in(long partition, long since) {
    return new IdentityRange(partition, partition, first, last, since, upTo);
  }
}
