package io.voltlake.check.demo;

import io.voltlake.check.audit.Audit;
import io.voltlake.check.audit.AuditReport;
import io.voltlake.check.audit.VoltSource;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.pipeline.Store;
import io.voltlake.check.table.TableLocation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The demo's table that has rows before it exports any, so that only a sync can bring them. */
final class Customers {
  static final String TABLE = "customers";
  static final String MIRROR = TABLE + "_mirror";
  static final int EXISTING_ROWS = 8192;
  static final Map<String, String> SETTINGS =
      Map.of("stream.customers.mirror", "true", "mirror.interval", "1s", "cut.interval", "1s");

  private Customers() {}

  /** Fills the table, and then turns its export on as docs/existing-tables.md says. */
  static void prepare(VoltCluster volt) {
    volt.ddl("CREATE TABLE customers (id BIGINT NOT NULL PRIMARY KEY, credit BIGINT)");
    volt.sql("INSERT INTO customers VALUES (1, 100)");
    for (int rows = 1; rows < EXISTING_ROWS; rows *= 2) {
      volt.call("@AdHoc", "INSERT INTO customers SELECT id + ?, credit + 7 FROM customers", rows);
    }
    volt.ddl("ALTER TABLE customers ALTER EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE");
    volt.snapshot();
    volt.recover();
  }

  /** Updates, deletes and inserts a few rows. Each round takes other ones. */
  static void change(VoltCluster volt, int round) {
    volt.call("@AdHoc", "UPDATE customers SET credit = 2 * credit WHERE MOD(id, 50) = ?", round);
    volt.call("@AdHoc", "DELETE FROM customers WHERE MOD(id, 500) = ?", 10 + round);
    volt.call("CUSTOMERS.insert", EXISTING_ROWS + round, 0);
  }

  /** Compares the table of changes, and the mirror beside it, with the live table. */
  static AuditReport audit(VoltCluster volt, Store store, Duration limit) throws IOException {
    TableLocation changes = store.table(TABLE);
    Waiting.until(
        limit, () -> changes.find().isPresent() && store.table(MIRROR).find().isPresent());
    VoltSource source =
        new VoltSource(
            volt.address(), VoltSource.Login.NONE, TABLE, List.of(), List.of(), 5000, limit);
    try {
      return new Audit(changes, Instant.MIN, line -> {}).against(source);
    } catch (InterruptedException e) {
      throw Waiting.interrupted(e);
    }
  }
}
