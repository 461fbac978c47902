package io.voltlake.check.bank;

import io.voltlake.check.report.StreamResult;
import io.voltlake.check.workload.Bank;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Holds the mirror to what it claims. A whole version has every account once and the bank's total,
 * a version that a cut names equals that cut, and the last version equals VoltDB.
 */
record MirrorCheck(Exports exports, Books books, List<Cut> cuts) {
  static final String TABLE = Bank.ACCOUNTS + "_mirror";

  private static final long TOTAL = Bank.ACCOUNT_COUNT * Bank.OPENING_BALANCE;

  /** The versions come oldest first. */
  StreamResult judge(Iterator<MirrorVersion> versions) {
    List<String> defects = new ArrayList<>();
    MirrorVersion last = new MirrorVersion(-1, false, Map.of(), 0);
    long whole = 0;
    long syncs = 0;
    while (versions.hasNext()) {
      MirrorVersion version = versions.next();
      flaw(version).ifPresent(flaw -> defects.add("version " + version.number() + " " + flaw));
      whole += version.whole() ? 1 : 0;
      syncs += version.whole() && !last.whole() ? 1 : 0;
      last = version;
    }
    Map<String, Long> totals = new LinkedHashMap<>();
    totals.put("versions", last.number() + 1);
    totals.put("whole", whole);
    totals.put("named by a cut", named());
    totals.put("syncs", syncs);
    totals.put("wrong", (long) defects.size());
    totals.put("rows audited under load", books.audit().equalRows());
    defects.addAll(0, books.audit().defects());
    if (!last.whole()) {
      defects.add(0, "it is still out of step at the end");
    }
    Statement.difference(last.balances(), books.balances(), "in VoltDB")
        .ifPresent(difference -> defects.add(0, "at the end, " + difference));
    return new StreamResult(TABLE, totals, List.of(), BankJudge.firstOf(defects), List.of());
  }

  private long named() {
    return cuts.stream().flatMapToLong(cut -> cut.mirrorVersion().stream()).distinct().count();
  }

  private Optional<String> flaw(MirrorVersion version) {
    long total = version.balances().values().stream().mapToLong(Long::longValue).sum();
    if (version.whole() && (total != TOTAL || version.rows() != Bank.ACCOUNT_COUNT)) {
      return Optional.of(
          "claims to be whole, and has %s in %s rows, not %s in %s"
              .formatted(total, version.rows(), TOTAL, Bank.ACCOUNT_COUNT));
    }
    return cuts.stream()
        .filter(cut -> cut.mirrorVersion().equals(OptionalLong.of(version.number())))
        .flatMap(
            cut ->
                mismatch(version, cut)
                    .map(why -> "is named by cut " + cut.number() + ", but " + why)
                    .stream())
        .findFirst();
  }

  private Optional<String> mismatch(MirrorVersion version, Cut cut) {
    if (!version.whole()) {
      return Optional.of("is not whole");
    } else if (cut.admitsMissingRows()) {
      return Optional.empty();
    }
    Statement statement = Statement.at(cut.positions(), exports);
    return Statement.difference(version.balances(), statement.balances(), "in the cut");
  }
}
