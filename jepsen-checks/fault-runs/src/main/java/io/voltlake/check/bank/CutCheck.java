package io.voltlake.check.bank;

import io.voltlake.check.bank.Exports.Prefix;
import io.voltlake.check.bank.Exports.Row;
import io.voltlake.check.report.StreamResult;
import io.voltlake.check.workload.Bank;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Holds each cut to what it claims. Every cut must count the rows that it lacks. One that lacks
 * none must balance, and hold VoltDB's entries and no others. One that claims to be whole must also
 * have no number twice.
 */
record CutCheck(Exports exports, Books books) {
  static final String TABLE = "voltlake_cuts";

  StreamResult judge(List<Cut> cuts) {
    List<String> defects = new ArrayList<>();
    for (Cut cut : cuts) {
      flaw(cut).ifPresent(flaw -> defects.add("cut " + cut.number() + " is wrong: " + flaw));
    }
    List<Statement> controls =
        books.withoutBarrier().stream()
            .map(positions -> Statement.at(positions, exports))
            .filter(Statement::isUnbroken)
            .toList();
    long whole = cuts.stream().filter(Cut::whole).count();
    Map<String, Long> totals = new LinkedHashMap<>();
    totals.put("cuts", (long) cuts.size());
    totals.put("whole", whole);
    totals.put("with rows missing", cuts.stream().filter(Cut::admitsMissingRows).count());
    totals.put("wrong", (long) defects.size());
    totals.put("positions without a barrier", (long) controls.size());
    totals.put(
        "of them wrong", controls.stream().filter(each -> each.imbalance().isPresent()).count());
    return new StreamResult(
        TABLE,
        totals,
        List.of(),
        BankJudge.firstOf(defects),
        whole == 0 ? List.of("No cut claimed to be whole.") : List.of());
  }

  Optional<String> flaw(Cut cut) {
    Statement statement = Statement.at(cut.positions(), exports);
    for (Prefix prefix : statement.prefixes()) {
      Position at = prefix.position();
      if (prefix.absent() > at.missingRows()) {
        return Optional.of(
            "partition %s of %s lacks %s rows, and it counts %s"
                .formatted(at.partition(), at.stream(), prefix.absent(), at.missingRows()));
      }
    }
    if (cut.whole() && (cut.admitsMissingRows() || !statement.isUnbroken())) {
      return Optional.of("it claims to be whole, with rows missing or rolled back");
    } else if (cut.admitsMissingRows()) {
      return Optional.empty();
    }
    return statement.imbalance().or(() -> lost(cut, statement)).or(() -> invented(cut, statement));
  }

  private Optional<String> lost(Cut cut, Statement statement) {
    LongSet held = new LongOpenHashSet();
    statement.rows(Bank.ENTRIES).mapToLong(Row::id).forEach(held::add);
    return books.confirmedAt().entrySet().stream()
        .filter(entry -> entry.getValue() < cut.completeThrough() / 1000)
        .map(Map.Entry::getKey)
        .filter(id -> !held.contains(id.longValue()) && books.entries().contains(id))
        .min(Long::compare)
        .map(id -> "it lacks entry " + id + ", which was confirmed before its time");
  }

  /**
   * A cut may hold entries that a later recovery rolled back. A recovery goes back to a snapshot,
   * so those come last in their partition, and date from the cut's own life of the database. Any
   * other entry that VoltDB lacks at the end was not in the database at the cut.
   */
  private Optional<String> invented(Cut cut, Statement statement) {
    boolean recoveredSince = cut.databaseStarted() != books.databaseStarted();
    List<Row> entries = statement.rows(Bank.ENTRIES).toList();
    for (int i = 0; i < entries.size(); i++) {
      Row entry = entries.get(i);
      if (!books.entries().contains(entry.id())) {
        boolean nextSurvives =
            i + 1 < entries.size()
                && entries.get(i + 1).partition() == entry.partition()
                && books.entries().contains(entries.get(i + 1).id());
        if (!recoveredSince || nextSurvives || entry.micros() < cut.databaseStarted()) {
          return Optional.of("it holds entry " + entry.id() + ", which VoltDB did not have");
        }
      }
    }
    return Optional.empty();
  }
}
