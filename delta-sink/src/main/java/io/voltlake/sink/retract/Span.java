package io.voltlake.sink.retract;

/** The rows of a partition numbered {@code first} to {@code last} and not after {@code upTo}. */
record Span(long first, long last, long upTo) {
  boolean covers(long sequence, long micros) {
    return first <= sequence && sequence <= last && micros <= upTo;
  }
}
