package io.voltlake.sink.commit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * A bounded summary of the identities that a table has taken in. Every such row lies inside a run
 * of its partition, so a row outside them all is new. Gaps and rewinds are read off the runs.
 */
public record Ledger(Map<Long, List<Run>> partitions) {
  public static final Ledger EMPTY = new Ledger(Map.of());

  public Ledger {
    partitions = Collections.unmodifiableMap(new TreeMap<>(partitions));
  }

  List<Run> runs(long partition) {
    return partitions.getOrDefault(partition, List.of());
  }

  Ledger plus(Map<Long, List<Run>> arrived, boolean inOrder) {
    Map<Long, List<Run>> merged = new HashMap<>(partitions);
    arrived.forEach(
        (partition, runs) ->
            merged.put(partition, RunMerger.merge(runs(partition), runs, inOrder)));
    return new Ledger(merged);
  }

  /** The slots that say where each partition's last run ends: all that most commits change. */
  Map<String, Long> ends() {
    Map<String, Long> slots = new TreeMap<>();
    partitions.forEach(
        (partition, runs) -> {
          slots.put(Slots.lastSequence(partition), runs.get(runs.size() - 1).last());
          slots.put(Slots.lastTimestamp(partition), runs.get(runs.size() - 1).latest());
        });
    return slots;
  }

  /** This ledger with each last run ending where the slots say. */
  Ledger endingAt(Map<String, Long> slots) {
    Map<Long, List<Run>> current = new HashMap<>();
    partitions.forEach(
        (partition, stored) -> {
          List<Run> runs = new ArrayList<>(stored);
          Run open = runs.remove(runs.size() - 1);
          runs.add(
              open.endingAt(
                  slots.getOrDefault(Slots.lastSequence(partition), open.last()),
                  slots.getOrDefault(Slots.lastTimestamp(partition), open.latest())));
          current.put(partition, runs);
        });
    return new Ledger(current);
  }

  /** The newest export time, in microseconds. */
  public OptionalLong latest() {
    return partitions.values().stream().flatMap(List::stream).mapToLong(Run::latest).max();
  }

  /**
   * The holes that lie before an export time up to which the sources have caught up, and the rows
   * that another engine deleted.
   */
  public List<Gap> gaps(long completeUpTo) {
    List<Gap> gaps = new ArrayList<>();
    partitions.forEach(
        (partition, runs) -> {
          long reached = 0;

          for (Timeline timeline : Timeline.split(runs)) {

            for (Run run : timeline.runs()) {
              long from = reached + 1;
              if (from > 0 && from < run.first() && run.earliest() <= completeUpTo) {
                gaps.add(new Gap(partition, from, run.first() - 1, run.first() - from));
              }
              if (run.deleted() > 0) {
                gaps.add(new Gap(partition, run.first(), run.last(), run.deleted()));
              }
              if (run.missing() > 0 && run.latest() <= completeUpTo) {
                gaps.add(new Gap(partition, run.first() + 1, run.last() - 1, run.missing()));
              }
              reached = run.last();
            }
          }
        });
    return gaps;
  }

  /** The rewinds, of which the table's slots tell which are settled. */
  public List<Rewind> rewinds(Map<String, Long> slots) {
    List<Rewind> rewinds = new ArrayList<>();
    long expiredBefore = slots.getOrDefault(Slots.EXPIRED_BEFORE, Long.MIN_VALUE);
    partitions.forEach(
        (partition, runs) -> {
          List<Run> standing = new ArrayList<>();
          long retractedUpTo = slots.getOrDefault(Slots.retractedUpTo(partition), Long.MIN_VALUE);
          long lastRowBefore = 0;
          for (Timeline timeline : Timeline.split(runs)) {
            if (!standing.isEmpty()) {
              rewinds.add(
                  new Rewind(
                      partition,
                      timeline.first(),
                      timeline.earliest(),
                      cutFrom(standing, timeline.first()),
                      retractedUpTo >= lastRowBefore || expiredBefore > lastRowBefore));
            }
            standing.addAll(timeline.runs());
            lastRowBefore = timeline.latest();
          }
        });
    return rewinds;
  }

  /** The runs of a partition that no rewind has replaced, in the order of their numbers. */
  public List<Run> standing(long partition) {
    List<Run> standing = new ArrayList<>();
    for (Timeline timeline : Timeline.split(runs(partition))) {
      cutFrom(standing, timeline.first());
      standing.addAll(timeline.runs());
    }
    return standing;
  }

  /** The rows of a partition whose numbers a later row has reused, or may yet reuse. */
  public List<RewindRule.Span> rolledBack(long partition) {
    List<RewindRule.Span> spans = new ArrayList<>();
    List<Timeline> timelines = Timeline.split(runs(partition));
    for (int i = 1; i < timelines.size(); i++) {
      spans.add(
          new RewindRule.Span(
              timelines.get(i).first(), Long.MAX_VALUE, timelines.get(i - 1).latest()));
    }
    return spans;
  }

  /** A number that changes whenever a number up to a position is used again; 0 if none was. */
  public long rewindsUpTo(Map<Long, Long> position) {
    return rewinds(Map.of()).stream()
        .filter(rewind -> rewind.sequence() <= position.getOrDefault(rewind.partition(), 0L))
        .mapToLong(rewind -> rewind.sequence() * 16_384 + rewind.partition())
        .sum();
  }

  /** Takes the numbers from {@code sequence} on out of the runs, and counts their rows. */
  private static long cutFrom(List<Run> runs, long sequence) {
    long rows = 0;
    for (Run run : runs) {
      rows += Math.max(0, Math.min(run.rows(), run.last() - sequence + 1));
    }
    runs.removeIf(run -> run.first() >= sequence);
    runs.replaceAll(run -> run.endingAt(Math.min(run.last(), sequence - 1), run.latest()));
    return rows;
  }
}
