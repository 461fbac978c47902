package io.voltlake.check.workload;

import io.voltlake.check.cluster.VoltCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.voltdb.VoltTable;

/** A schema and the transaction that writes it: two rows, a debit and a credit. */
public enum Workload {
  /** The transaction writes each row to a table and to a stream. */
  EXPLICIT(
      "order_book",
      "orders",
      """
      CREATE TABLE order_book (
        id BIGINT NOT NULL, account INTEGER NOT NULL, payload VARCHAR(64) NOT NULL,
        PRIMARY KEY (id, account));
      PARTITION TABLE order_book ON COLUMN account;
      CREATE STREAM orders PARTITION ON COLUMN account EXPORT TO TARGET lake (
        id BIGINT NOT NULL, account INTEGER NOT NULL, payload VARCHAR(64));
      CREATE PROCEDURE write_orders PARTITION ON TABLE order_book COLUMN account PARAMETER 1 AS
      BEGIN
        INSERT INTO orders VALUES (?, ?, ?);
        INSERT INTO order_book VALUES (?, ?, ?);
        INSERT INTO orders VALUES (?, ?, ?);
        INSERT INTO order_book VALUES (?, ?, ?);
      END;
      """),

  /** The transaction writes a table that exports its own changes. */
  IMPLICIT(
      "payments",
      "payments",
      """
      CREATE TABLE payments EXPORT TO TARGET lake ON INSERT (
        id BIGINT NOT NULL, account INTEGER NOT NULL, payload VARCHAR(64) NOT NULL,
        PRIMARY KEY (id, account));
      PARTITION TABLE payments ON COLUMN account;
      CREATE PROCEDURE write_payments PARTITION ON TABLE payments COLUMN account PARAMETER 1 AS
      BEGIN
        INSERT INTO payments VALUES (?, ?, ?);
        INSERT INTO payments VALUES (?, ?, ?);
      END;
      """),
  /** The transaction writes two entries and changes two accounts, often across partitions. */
  BANK("entry_book", Bank.ENTRIES, Bank.DDL);

  public static final String KEY = "id";
  public static final String PAYLOAD = "payload";

  private static final int PAGE = 50_000;

  private final String table;
  private final String stream;
  private final String ddl;

  Workload(String table, String stream, String ddl) {
    this.table = table;
    this.stream = stream;
    this.ddl = ddl;
  }

  /** The name of the export stream, and so of the Delta table. */
  public String stream() {
    return stream;
  }

  public String ddl() {
    return ddl;
  }

  /** Every row that VoltDB holds: payloads by id. */
  public SortedMap<Long, String> read(VoltCluster volt) {
    SortedMap<Long, String> rows = new TreeMap<>();
    String query = "SELECT id, payload FROM " + table + " WHERE id > ? ORDER BY id LIMIT " + PAGE;
    VoltTable page;
    do {
      page = volt.call("@AdHoc", query, rows.isEmpty() ? -1L : rows.lastKey())[0];
      while (page.advanceRow()) {
        rows.put(page.getLong(0), page.getString(1));
      }
    } while (page.getRowCount() == PAGE);
    return rows;
  }

  /** The id of the other row of this row's transaction. */
  public static long otherRowOf(long id) {
    return id % 2 == 0 ? id - 1 : id + 1;
  }

  String procedure(Write write) {
    return this == BANK ? Bank.procedure(write) : "write_" + stream;
  }

  /** A doomed write fails at its last statement, after its other rows went to the stream. */
  Object[] arguments(Write write) {
    List<@Nullable Object> arguments = this == BANK ? Bank.arguments(write) : inserts(write);
    if (write.doomed()) {
      arguments.set(arguments.size() - 1, null);
    }
    return arguments.toArray();
  }

  private List<@Nullable Object> inserts(Write write) {
    List<@Nullable Object> arguments = new ArrayList<>();
    write
        .payloads()
        .forEach(
            (id, payload) -> {
              for (int copy = 0; copy < (this == EXPLICIT ? 2 : 1); copy++) {
                arguments.addAll(List.of(id, write.account(), payload));
              }
            });
    return arguments;
  }
}
