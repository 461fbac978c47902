package io.voltlake.check.workload;

import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.cluster.Waiting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.voltdb.VoltTable;
import org.voltdb.client.NullCallback;

/**
 * The schema and transactions of {@link Workload#BANK}. Each customer has two accounts. A transfer
 * pays another customer, across partitions, and a move pays the customer's own other account.
 */
public final class Bank {
  public static final String ACCOUNTS = "accounts";
  public static final String ENTRIES = "entries";
  public static final int ACCOUNT_COUNT = 2 * Write.ACCOUNTS;
  public static final long OPENING_BALANCE = 1_000_000;

  private static final String POSTING =
      """
        INSERT INTO entries VALUES (?, ?, ?, ?, ?);
        UPDATE accounts SET balance = balance + ?, payload = ? WHERE customer = ? AND id = ?;
        INSERT INTO entry_book VALUES (?, ?, ?);
      """;

  /** A stream holds no rows, so entry_book keeps VoltDB's own record of the entries. */
  static final String DDL =
      """
      CREATE TABLE accounts EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE (
        customer INTEGER NOT NULL, id BIGINT NOT NULL, balance BIGINT NOT NULL,
        payload VARCHAR(64) NOT NULL, PRIMARY KEY (customer, id));
      PARTITION TABLE accounts ON COLUMN customer;
      CREATE STREAM entries PARTITION ON COLUMN customer EXPORT TO TARGET lake (
        id BIGINT NOT NULL, customer INTEGER NOT NULL, account BIGINT NOT NULL,
        amount BIGINT NOT NULL, payload VARCHAR(64));
      CREATE TABLE entry_book (
        id BIGINT NOT NULL, customer INTEGER NOT NULL, payload VARCHAR(64) NOT NULL,
        PRIMARY KEY (id, customer));
      PARTITION TABLE entry_book ON COLUMN customer;
      CREATE PROCEDURE transfer AS
      BEGIN
      %1$s%1$sEND;
      CREATE PROCEDURE move PARTITION ON TABLE accounts COLUMN customer PARAMETER 1 AS
      BEGIN
      %1$s%1$sEND;
      """
          .formatted(POSTING);

  private Bank() {}

  /** Opens every account. */
  public static void open(VoltCluster volt) {
    try {
      for (long id = 0; id < ACCOUNT_COUNT; id++) {
        volt.client()
            .callProcedure(
                new NullCallback(), "ACCOUNTS.insert", id / 2, id, OPENING_BALANCE, "opened");
      }
      volt.client().drain();
    } catch (IOException e) {
      throw new ClusterException("cannot open the accounts: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      throw Waiting.interrupted(e);
    }
    if (balances(volt).size() != ACCOUNT_COUNT) {
      throw new ClusterException("VoltDB did not open every account");
    }
  }

  /** Each account's balance in VoltDB. */
  public static Map<Long, Long> balances(VoltCluster volt) {
    Map<Long, Long> balances = new HashMap<>();
    VoltTable rows = volt.sql("SELECT id, balance FROM accounts");
    while (rows.advanceRow()) {
      balances.put(rows.getLong(0), rows.getLong(1));
    }
    return balances;
  }

  static String procedure(Write write) {
    return write.payee() == write.account() ? "move" : "transfer";
  }

  /** The debit's statements, then the credit's. */
  static List<@Nullable Object> arguments(Write write) {
    List<@Nullable Object> arguments = new ArrayList<>();
    write
        .payloads()
        .forEach(
            (id, payload) -> {
              boolean debit = id % 2 == 1;
              int customer = debit ? write.account() : write.payee();
              // The amount's last bit picks one account of two, and the credit goes to the other.
              long account = 2L * customer + (write.cents() + id) % 2;
              long amount = debit ? -write.cents() : write.cents();
              arguments.addAll(List.of(id, customer, account, amount, payload));
              arguments.addAll(List.of(amount, payload, customer, account));
              arguments.addAll(List.of(id, customer, payload));
            });
    return arguments;
  }
}
