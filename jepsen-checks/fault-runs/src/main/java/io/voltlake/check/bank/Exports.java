package io.voltlake.check.bank;

import io.voltlake.check.table.TableLocation;
import io.voltlake.check.workload.Bank;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The rows of the bank's two streams, from which any cut can be taken. */
final class Exports {
  /**
   * One exported row.
   *
   * @param id of the entry, or of the account
   * @param cents an entry's amount, or an account's balance
   */
  record Row(
      String stream,
      long partition,
      long sequence,
      long micros,
      long id,
      long account,
      long cents) {}

  /**
   * The rows up to a position, in order. As in the {@code _settled} views, the newest of the rows
   * that share a number stands.
   *
   * @param replaced how many rows lost their number to a newer one
   */
  record Prefix(Position position, List<Row> rows, long replaced) {
    long absent() {
      return position.lastSequence() - rows.size();
    }
  }

  private record Source(String stream, long partition) {}

  private final Map<Source, List<Row>> bySource = new HashMap<>();

  Exports(Collection<Row> rows) {
    rows.stream()
        .sorted(Comparator.comparingLong(Row::sequence).thenComparingLong(Row::micros))
        .forEach(
            row ->
                bySource
                    .computeIfAbsent(
                        new Source(row.stream(), row.partition()), any -> new ArrayList<>())
                    .add(row));
  }

  static Exports read(Function<String, TableLocation> lake) {
    List<Row> rows = new ArrayList<>();
    read(lake, Bank.ENTRIES, "account", "amount", rows);
    read(lake, Bank.ACCOUNTS, "id", "balance", rows);
    return new Exports(rows);
  }

  private static void read(
      Function<String, TableLocation> lake,
      String stream,
      String account,
      String cents,
      List<Row> rows) {
    List<String> columns =
        List.of(
            "volt_partition_id",
            "volt_export_sequence_number",
            "volt_export_timestamp",
            "id",
            account,
            cents);
    lake.apply(stream)
        .find()
        .ifPresent(
            table ->
                table.scan(
                    columns,
                    row ->
                        rows.add(
                            new Row(
                                stream,
                                row.getLong(0),
                                row.getLong(1),
                                row.getLong(2),
                                row.getLong(3),
                                row.getLong(4),
                                row.getLong(5)))));
  }

  Prefix upTo(Position position) {
    List<Row> standing = new ArrayList<>();
    long replaced = 0;
    Source source = new Source(position.stream(), position.partition());
    for (Row row : bySource.getOrDefault(source, List.of())) {
      if (row.sequence() <= position.lastSequence() && row.micros() <= position.exportedThrough()) {
        int last = standing.size() - 1;
        if (last >= 0 && standing.get(last).sequence() == row.sequence()) {
          standing.remove(last);
          replaced++;
        }
        standing.add(row);
      }
    }
    return new Prefix(position, standing, replaced);
  }
}
