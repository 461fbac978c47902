package io.voltlake.sink.admin;

import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.Rewind;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.lake.TableStatus;
import java.util.ArrayList;
import java.util.List;

/**
 * The gaps and rewinds at the very end of a partition. A table cannot see them until its next row
 * arrives, but a cut can, because it has VoltDB's position.
 */
public final class CutFindings {
  private CutFindings() {}

  /** A table's status, with what the cut found and the table does not show yet. */
  public static TableStatus addTo(TableStatus table, Cut cut) {
    List<Gap> gaps = new ArrayList<>(table.gaps());
    List<Rewind> rewinds = new ArrayList<>(table.rewinds());
    for (Cut.Position at : cut.of(table.stream())) {
      long surplus = at.storedSequence() - at.lastSequence();
      if (surplus < 0 && table.gaps().stream().noneMatch(gap -> covers(gap, at))) {
        gaps.add(new Gap(at.partition(), at.storedSequence() + 1, at.lastSequence(), -surplus));
      } else if (surplus > 0 && table.rewinds().stream().noneMatch(rewind -> follows(rewind, at))) {
        long noticed = Math.max(at.exportedThrough(), cut.databaseStarted().toEpochMilli() * 1000);
        rewinds.add(new Rewind(at.partition(), at.lastSequence() + 1, noticed, surplus, false));
      }
    }
    return table.withFindings(gaps, rewinds);
  }

  private static boolean covers(Gap gap, Cut.Position at) {
    return gap.partition() == at.partition()
        && gap.first() <= at.lastSequence()
        && at.lastSequence() <= gap.last();
  }

  private static boolean follows(Rewind rewind, Cut.Position at) {
    return rewind.partition() == at.partition() && rewind.exportedAt() > at.exportedThrough();
  }
}
