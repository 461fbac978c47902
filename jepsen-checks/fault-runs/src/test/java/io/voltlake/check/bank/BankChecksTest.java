package io.voltlake.check.bank;

import static io.voltlake.check.workload.Bank.ACCOUNTS;
import static io.voltlake.check.workload.Bank.ACCOUNT_COUNT;
import static io.voltlake.check.workload.Bank.ENTRIES;
import static io.voltlake.check.workload.Bank.OPENING_BALANCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.bank.Exports.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A bank of one partition, in which each check must find the fault that is planted for it. */
class BankChecksTest {
  private static final long STARTED = 1000;
  private static final long NOW = 9000;

  private final List<Row> rows = new ArrayList<>();
  private final Map<String, Long> sequences = new HashMap<>();
  private final Map<Long, Long> balances = new HashMap<>();
  private final Set<Long> entries = new HashSet<>();
  private final Map<Long, Long> confirmedAt = new HashMap<>();
  private long databaseStarted = STARTED;

  @BeforeEach
  void open() {
    for (long id = 0; id < ACCOUNT_COUNT; id++) {
      balances.put(id, OPENING_BALANCE);
      export(ACCOUNTS, id, id, OPENING_BALANCE);
    }
    transfer(1);
  }

  @Test
  void aCutBetweenTransactionsIsRight() {
    Cut first = cut(true, 0);
    transfer(3);

    assertThat(flaw(first)).isEmpty();
    assertThat(flaw(cut(true, 0))).isEmpty();
  }

  @Test
  void aDebitWithoutItsCreditIsWrongEvenIfTheCutDoesNotClaimToBeWhole() {
    post(3, 0, -5);

    assertThat(flaw(cut(false, 0))).isEqualTo("its entries add up to -5");
  }

  @Test
  void entriesMustAgreeWithTheAccounts() {
    export(ENTRIES, 3, 0, -5);
    export(ENTRIES, 4, 1, 5);

    assertThat(flaw(cut(true, 0))).startsWith("account 0 has a balance of 999995, and");
  }

  @Test
  void lostRowsMustBeCountedAndEndTheClaimToBeWhole() {
    rows.remove(rows.size() - 2);

    assertThat(flaw(cut(true, 0))).contains("of entries lacks 1 rows, and it counts 0");
    assertThat(flaw(cut(true, 1))).contains("claims to be whole");
    assertThat(flaw(cut(false, 1))).isEmpty();
  }

  @Test
  void aNumberThatIsUsedTwiceEndsTheClaimToBeWhole() {
    rows.add(new Row(ENTRIES, 0, 1, STARTED, 99, 0, -1));

    assertThat(flaw(cut(true, 0))).contains("claims to be whole");
    assertThat(flaw(cut(false, 0))).isEmpty();
  }

  @Test
  void aCutMustHoldWhatWasConfirmedBeforeItsTime() {
    Cut early = cut(true, 0);
    transfer(3);
    confirmedAt.put(3L, NOW / 1000 - 1);

    assertThat(flaw(early)).contains("it lacks entry 3");
  }

  @Test
  void onlyALaterRecoveryExcusesEntriesThatVoltDbLacks() {
    transfer(3);
    Cut cut = cut(true, 0);
    entries.removeAll(Set.of(3L, 4L));
    assertThat(flaw(cut)).contains("it holds entry 3");

    databaseStarted = NOW + 1;
    assertThat(flaw(cut)).isEmpty();

    transfer(5);
    assertThat(flaw(cut(true, 0))).as("a recovery keeps no later entry").contains("holds entry 4");
  }

  @Test
  void aWholeVersionOfTheMirrorMustKeepTheTotal() {
    MirrorVersion loading = new MirrorVersion(0, false, Map.of(), 0);
    post(3, 0, -5);
    MirrorVersion torn = version(1, true);
    post(4, 1, 5);

    assertThat(defects(List.of(), loading, torn, version(2, true)))
        .singleElement()
        .asString()
        .startsWith("version 1 claims to be whole");
  }

  @Test
  void theVersionThatACutNamesMustEqualIt() {
    MirrorVersion stale = version(0, true);
    assertThat(defects(List.of(cut(true, 0)), stale)).isEmpty();
    transfer(3);

    assertThat(defects(List.of(cut(true, 0)), stale, version(1, true)))
        .singleElement()
        .asString()
        .startsWith("version 0 is named by cut 1, but account 0");
  }

  @Test
  void theMirrorMustEndInStepAndEqualToVoltDb() {
    MirrorVersion stale = version(0, true);
    transfer(3);

    assertThat(defects(List.of(), stale)).singleElement().asString().startsWith("at the end");
    assertThat(defects(List.of(), version(0, false)))
        .containsExactly("it is still out of step at the end");
  }

  private void transfer(long id) {
    post(id, 0, -5);
    post(id + 1, 1, 5);
  }

  private void post(long id, long account, long cents) {
    entries.add(id);
    export(ENTRIES, id, account, cents);
    export(ACCOUNTS, account, account, balances.merge(account, cents, Long::sum));
  }

  private void export(String stream, long id, long account, long cents) {
    long sequence = sequences.merge(stream, 1L, Long::sum);
    rows.add(new Row(stream, 0, sequence, STARTED + 1, id, account, cents));
  }

  private Cut cut(boolean whole, long missing) {
    List<Position> positions = new ArrayList<>();
    sequences.forEach((stream, last) -> positions.add(new Position(stream, 0, last, NOW, missing)));
    return new Cut(1, NOW, STARTED, whole, OptionalLong.of(0), positions);
  }

  private MirrorVersion version(long number, boolean whole) {
    return new MirrorVersion(number, whole, Map.copyOf(balances), balances.size());
  }

  private Books books() {
    return new Books(
        balances, entries, confirmedAt, databaseStarted, List.of(), Books.LiveAudit.NONE);
  }

  private String flaw(Cut cut) {
    return new CutCheck(new Exports(rows), books()).flaw(cut).orElse("");
  }

  private List<String> defects(List<Cut> cuts, MirrorVersion... versions) {
    return new MirrorCheck(new Exports(rows), books(), cuts)
        .judge(List.of(versions).iterator())
        .defects();
  }
}
