package io.voltlake.check.bank;

import io.voltlake.check.report.StreamResult;
import io.voltlake.check.table.TableLocation;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Judges the cuts and the mirror of a finished bank run. */
public final class BankJudge {
  private static final int EXAMPLES = 10;

  private BankJudge() {}

  /** One result for the cuts table and one for the mirror. {@code lake} finds a table by name. */
  public static List<StreamResult> judge(Function<String, TableLocation> lake, Books books) {
    try {
      Exports exports = Exports.read(lake);
      List<Cut> cuts = Cut.readAll(lake.apply(CutCheck.TABLE));
      Stream<MirrorVersion> versions =
          lake.apply(MirrorCheck.TABLE).find().map(MirrorVersion::upTo).orElseGet(Stream::empty);
      return List.of(
          new CutCheck(exports, books).judge(cuts),
          new MirrorCheck(exports, books, cuts).judge(versions.iterator()));
    } catch (RuntimeException e) {
      List<String> defect = List.of("A table cannot be read: " + e);
      return List.of(new StreamResult("bank", Map.of(), List.of(), defect, List.of()));
    }
  }

  static List<String> firstOf(List<String> defects) {
    return defects.stream().limit(EXAMPLES).toList();
  }
}
