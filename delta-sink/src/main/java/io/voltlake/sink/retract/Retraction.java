package io.voltlake.sink.retract;

import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.OpenTable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;

/** The retraction of one stream's rolled-back rows: first planned, then perhaps carried out. */
public final class Retraction {
  /** Gathers the evidence. It is asked once the table's version is fixed. */
  public interface EvidenceSource {
    Evidence gather() throws IOException, InterruptedException;
  }

  /**
   * Kept for programs that name it.
   *
   * @deprecated use {@link EvidenceSource}
   */
  @Deprecated
  public interface Witness {
    Testimony testify() throws IOException, InterruptedException;
  }

  private final Lake lake;
  private final TableId id;
  private final Plan plan;
  private final List<PartitionPlan> partitions;

  private Retraction(Lake lake, TableId id, Plan plan, List<PartitionPlan> partitions) {
    this.lake = lake;
    this.id = id;
    this.plan = plan;
    this.partitions = partitions;
  }

  /** Reads the table and changes nothing. */
  public static Retraction of(Lake lake, String stream, EvidenceSource evidence)
      throws IOException, InterruptedException {
    TableId id = TableId.of(stream);
    if (id.kind() != TableId.Kind.STREAM) {
      throw new SettingsException(stream + " is a side table. Name the stream: " + id.stream());
    }
    OpenTable table = lake.table(stream);
    StoredIdentities rows = new StoredIdentities(table.files(), table.refresh().files().values());
    Plan plan =
        new Planner(WithErased.of(table, rows), evidence.gather(), SortedScan.WINDOW).plan();
    return new Retraction(lake, id, plan, describe(plan, rows));
  }

  /**
   * Kept for programs that call it.
   *
   * @deprecated use {@link #of}
   */
  @Deprecated
  public static Retraction plan(Lake lake, String stream, Witness witness)
      throws IOException, InterruptedException {
    return of(
        lake,
        stream,
        () -> {
          Testimony given = witness.testify();
          return new Evidence(given.positions(), given.recoveredAt(), given.since(), given.live());
        });
  }

  private record Tally(LongSummaryStatistics sequences, LongSummaryStatistics times) {
    PartitionPlan.Rows rows() {
      return new PartitionPlan.Rows(
          sequences.getCount(),
          sequences.getMin(),
          sequences.getMax(),
          PartitionPlan.instant(times.getMin()),
          PartitionPlan.instant(times.getMax()));
    }
  }

  private static List<PartitionPlan> describe(Plan plan, StoredIdentities rows) throws IOException {
    Map<Long, Tally> tallies = new HashMap<>();
    rows.scan(
        plan::mayCover,
        (partition, sequence, micros) -> {
          if (plan.covers(partition, sequence, micros)) {
            Tally tally =
                tallies.computeIfAbsent(
                    partition,
                    unused -> new Tally(new LongSummaryStatistics(), new LongSummaryStatistics()));
            tally.sequences().accept(sequence);
            tally.times().accept(micros);
          }
        });
    return plan.verdicts().entrySet().stream()
        .map(
            verdict ->
                new PartitionPlan(
                    verdict.getKey(),
                    verdict.getValue().refused(),
                    verdict.getValue().reason(),
                    Optional.ofNullable(tallies.get(verdict.getKey())).map(Tally::rows)))
        .toList();
  }

  public List<PartitionPlan> partitions() {
    return partitions;
  }

  /** Whether any partition is in doubt. Then none is touched, as a transaction may span several. */
  public boolean refused() {
    return plan.refused();
  }

  public long rows() {
    return partitions.stream().mapToLong(PartitionPlan::rows).sum();
  }

  /** Where the rows go. */
  public String sideTable() throws IOException {
    return lake.store(sideName()).uri("").replaceFirst("/$", "");
  }

  /** Moves the rows. After a crash at any point, the same plan is made again and finishes. */
  public void carryOut() throws IOException {
    if (refused()) {
      throw new IllegalStateException("a refused plan cannot be carried out");
    }
    new Move(lake.table(id.name()), lake, sideName(), plan).run();
  }

  private String sideName() {
    return new TableId(id.stream(), TableId.Kind.RETRACTED).name();
  }
}
