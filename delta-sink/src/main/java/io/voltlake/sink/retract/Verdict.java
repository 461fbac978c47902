package io.voltlake.sink.retract;

import io.voltlake.sink.commit.RewindRule.Span;
import java.util.List;

/**
 * What is to happen to one partition.
 *
 * @param reason the evidence, or, if refused, what is in doubt and how to settle it
 */
record Verdict(List<Span> spans, boolean refused, String reason) {
  static Verdict settled(List<Span> spans, String evidence) {
    return new Verdict(List.copyOf(spans), false, evidence);
  }

  static Verdict refused(String doubt) {
    return new Verdict(List.of(), true, doubt);
  }

  boolean covers(long sequence, long micros) {
    for (Span span : spans) {
      if (span.covers(sequence, micros)) {
        return true;
      }
    }
    return false;
  }
}
