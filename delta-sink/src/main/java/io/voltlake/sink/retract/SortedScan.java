package io.voltlake.sink.retract;

import static io.voltlake.sink.commit.RewindRule.ABSENT;

import io.voltlake.sink.commit.RewindRule;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalLong;

/**
 * Feeds a partition's rows to the rule in sequence order, sorting a window of numbers at a time.
 */
final class SortedScan {
  /** Numbers sorted at once: 20 MB of timestamps and counts. */
  static final int WINDOW = 1 << 20;

  private SortedScan() {}

  static RewindRule apply(
      Identities identities,
      long partition,
      PartitionSummary summary,
      OptionalLong recoveredAt,
      int window)
      throws IOException {
    RewindRule rule = new RewindRule(recoveredAt);
    long next = summary.firstReused();
    while (next != PartitionSummary.NONE) {
      long from = summary.skipHole(next);
      int size = (int) Math.min(window - 1, summary.last() - from) + 1;
      feed(rule, identities, partition, from, size);
      next = from + size - 1 == summary.last() ? PartitionSummary.NONE : from + size;
    }
    return rule;
  }

  private static void feed(
      RewindRule rule, Identities identities, long partition, long from, int size)
      throws IOException {
    long[] newest = new long[size];
    long[] replaced = new long[size];
    int[] rows = new int[size];
    Arrays.fill(newest, ABSENT);
    Arrays.fill(replaced, ABSENT);
    long to = from + size - 1;
    identities.scan(
        partition,
        from,
        to,
        (rowPartition, sequence, micros) -> {
          if (rowPartition == partition && from <= sequence && sequence <= to) {
            int at = (int) (sequence - from);
            if (micros != newest[at] && micros != replaced[at]) {
              rows[at]++;
              replaced[at] = Math.max(replaced[at], Math.min(newest[at], micros));
              newest[at] = Math.max(newest[at], micros);
            }
          }
        });
    for (int at = 0; at < size; at++) {
      if (newest[at] != ABSENT) {
        rule.add(from + at, rows[at], replaced[at], newest[at]);
      }
    }
  }
}
