package io.voltlake.check.bank;

import io.voltlake.check.audit.Audit;
import io.voltlake.check.audit.AuditReport;
import io.voltlake.check.audit.CannotAuditException;
import io.voltlake.check.audit.VoltSource;
import io.voltlake.check.bank.Books.LiveAudit;
import io.voltlake.check.check.Validity;
import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.TableLocation;
import io.voltlake.check.workload.Bank;
import io.voltlake.check.workload.Workload;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.voltdb.VoltTable;

/** Gathers a bank run's {@link Books}. It only reads, so the mirror gets no help from it. */
public final class BankObserver {
  /**
   * The daemons' settings for the bank. Every version of the mirror is judged at the end, so vacuum
   * must spare them all.
   */
  public static final Map<String, String> SETTINGS =
      Map.of(
          "cut.interval", "2s",
          "stream.accounts.mirror", "true",
          "stream.accounts.mirror.interval", "2s",
          "stream.accounts.retention.files", "7d",
          "stream.accounts.retention.log", "7d");

  private static final Logger LOG = LoggerFactory.getLogger(BankObserver.class);
  private static final int CONTROLS = 30;
  private static final Duration CONTROL_PAUSE = Duration.ofMillis(100);
  private static final Duration MIRROR_LIMIT = Duration.ofMinutes(2);
  private static final Duration AUDIT_LIMIT = Duration.ofSeconds(30);
  private static final int PAGE_ROWS = 500;
  private static final Duration MIRROR_PAUSE = Duration.ofSeconds(1);

  private final VoltCluster volt;
  private final TableLocation mirror;
  private final List<List<Position>> withoutBarrier = new ArrayList<>();
  private LiveAudit audit = LiveAudit.NONE;

  /** {@code lake} finds a table by name. */
  public BankObserver(VoltCluster volt, Function<String, TableLocation> lake) {
    this.volt = volt;
    this.mirror = lake.apply(MirrorCheck.TABLE);
  }

  /** Under load, and before any fault: takes the control, and audits the mirror once loaded. */
  public void begin() {
    for (int i = 0; i < CONTROLS; i++) {
      Waiting.pause(CONTROL_PAUSE);
      withoutBarrier.add(positions());
    }
    if (awaitMirror(Map.of())) {
      AuditReport report = auditLive();
      audit =
          new LiveAudit(
              report.validity() == Validity.VALID ? report.figure("voltRows") : 0,
              report.validity() == Validity.INVALID ? List.of("audit: " + report) : List.of());
    }
  }

  private AuditReport auditLive() {
    VoltSource source =
        new VoltSource(
            volt.address(),
            VoltSource.Login.NONE,
            Bank.ACCOUNTS,
            List.of(),
            List.of(),
            PAGE_ROWS,
            AUDIT_LIMIT);
    try {
      return new Audit(mirror, Instant.MIN, line -> {}).against(source);
    } catch (IOException | CannotAuditException e) {
      throw new ClusterException("cannot audit the mirror: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      throw Waiting.interrupted(e);
    }
  }

  /** Once the load has stopped: gives the mirror time to catch up, and reads VoltDB. */
  public Books finish(Map<Long, Long> confirmedAt) {
    Map<Long, Long> balances = Bank.balances(volt);
    awaitMirror(balances);
    return new Books(
        balances,
        Workload.BANK.read(volt).keySet(),
        confirmedAt,
        (Long) volt.client().getInstanceId()[0] * 1000,
        withoutBarrier,
        audit);
  }

  private boolean awaitMirror(Map<Long, Long> balances) {
    LOG.info("Waiting for the mirror");
    long since = System.currentTimeMillis();
    boolean arrived =
        Waiting.until(
            MIRROR_LIMIT,
            () -> {
              Waiting.pause(MIRROR_PAUSE);
              return mirror.find().filter(table -> isWholeWith(table, balances)).isPresent();
            });
    LOG.info(
        "The mirror is {}in step after {} ms",
        arrived ? "" : "not ",
        System.currentTimeMillis() - since);
    return arrived;
  }

  private static boolean isWholeWith(DeltaTable table, Map<Long, Long> balances) {
    return MirrorVersion.claimsToBeWhole(table)
        && MirrorVersion.of(table).balances().entrySet().containsAll(balances.entrySet());
  }

  private List<Position> positions() {
    VoltTable statistics = volt.call("@Statistics", "EXPORT", 0)[0];
    long now = System.currentTimeMillis() * 1000;
    Map<String, Position> positions = new HashMap<>();
    while (statistics.advanceRow()) {
      String stream = statistics.getString("SOURCE").toLowerCase(Locale.ROOT);
      long partition = statistics.getLong("PARTITION_ID");
      positions.putIfAbsent(
          stream + " " + partition,
          new Position(stream, partition, statistics.getLong("TUPLE_COUNT"), now, 0));
    }
    return List.copyOf(positions.values());
  }
}
