package io.voltlake.check.report;

import io.voltlake.check.nemesis.Cycle;
import io.voltlake.check.nemesis.FaultKind;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What happened during a run. With the histories, the journals and the lake, it is all that is
 * needed to judge the run.
 *
 * @param command the command that repeats the run
 * @param start when the load began, in epoch milliseconds
 * @param end when the load stopped
 * @param surprises events that no fault asked for
 * @param drained whether VoltDB had nothing left to export at the end
 * @param failure why the run was cut short, if it was
 */
public record Chronicle(
    String command,
    boolean minio,
    long start,
    long end,
    List<Cycle> cycles,
    List<Sample> samples,
    List<String> surprises,
    boolean drained,
    @Nullable String failure) {

  /** Running totals of rows, over all streams, at a time in epoch milliseconds. */
  public record Sample(long time, long confirmed, long stored) {}

  public Map<FaultKind, Long> cycleCounts() {
    return cycles.stream()
        .collect(Collectors.groupingBy(Cycle::fault, TreeMap::new, Collectors.counting()));
  }
}
