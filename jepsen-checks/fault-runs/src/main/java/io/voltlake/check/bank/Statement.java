package io.voltlake.check.bank;

import io.voltlake.check.bank.Exports.Prefix;
import io.voltlake.check.bank.Exports.Row;
import io.voltlake.check.workload.Bank;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The bank as the lake shows it up to some positions. */
record Statement(List<Prefix> prefixes) {
  static Statement at(List<Position> positions, Exports exports) {
    return new Statement(positions.stream().map(exports::upTo).toList());
  }

  /** Whether each number has exactly one row. */
  boolean isUnbroken() {
    return prefixes.stream().allMatch(prefix -> prefix.absent() == 0 && prefix.replaced() == 0);
  }

  /** A partition at a time, in order. */
  Stream<Row> rows(String stream) {
    return prefixes.stream()
        .filter(prefix -> prefix.position().stream().equals(stream))
        .flatMap(prefix -> prefix.rows().stream());
  }

  /** An update exports the old row and then the new, so an account's last row has its balance. */
  Map<Long, Long> balances() {
    Map<Long, Long> balances = new HashMap<>();
    rows(Bank.ACCOUNTS).forEachOrdered(row -> balances.put(row.account(), row.cents()));
    return balances;
  }

  /** Says how the statement shows part of a transaction, if it does. */
  Optional<String> imbalance() {
    long sum = rows(Bank.ENTRIES).mapToLong(Row::cents).sum();
    if (sum != 0) {
      return Optional.of("its entries add up to " + sum);
    }
    Map<Long, Long> expected = new HashMap<>();
    LongStream.range(0, Bank.ACCOUNT_COUNT).forEach(id -> expected.put(id, Bank.OPENING_BALANCE));
    rows(Bank.ENTRIES).forEach(entry -> expected.merge(entry.account(), entry.cents(), Long::sum));
    return difference(balances(), expected, "by its entries");
  }

  /** Describes the first account on which two sets of balances disagree. */
  static Optional<String> difference(Map<Long, Long> found, Map<Long, Long> right, String where) {
    return Stream.concat(found.keySet().stream(), right.keySet().stream())
        .filter(id -> !(found.containsKey(id) && found.get(id).equals(right.get(id))))
        .min(Long::compare)
        .map(
            id ->
                "account %s has %s, and %s %s"
                    .formatted(id, balance(found, id), balance(right, id), where));
  }

  private static String balance(Map<Long, Long> balances, long id) {
    return balances.containsKey(id) ? "a balance of " + balances.get(id) : "no row";
  }
}
