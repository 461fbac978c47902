package io.voltlake.check.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.history.HistoryReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportCheckerTest {
  @Test
  void acceptsUncertainWritesThatWentTheSameWayOnBothSides() throws IOException {
    Verdict verdict =
        check(
            write("ok", "[1 2]"),
            write("info", "3"),
            write("info", "4"),
            write("fail", "5"),
            "{:type :invoke, :process 9, :f :write, :value 6}",
            reads("1 2 3 6", "6 3 2 1"));

    assertThat(verdict.validity()).isEqualTo(Validity.VALID);
    assertThat(verdict.totals()).isEqualTo(new Verdict.Totals(11, 6, 2, 4, 4));
  }

  @ParameterizedTest
  @CsvSource({
    "ok,   2,  2,  '',  LOST",
    "ok,   2,  '', '',  LOST",
    "info, 2,  2,  '',  LOST",
    "fail, 2,  2,  2,   PHANTOM",
    "fail, 3,  2,  2,   PHANTOM",
    "info, 2,  '', 2,   PHANTOM",
    "ok,   2,  '', 2,   PHANTOM",
    "ok,   2,  2,  2 2 2, DUPLICATE",
    "ok,   '[[2 \"a\"]]', 2, '[2 \"b\"]', CORRUPT",
    "ok,   '{:id 2 :payload 7}', 2, '{:id 2 :payload 8}', CORRUPT",
    "ok,   2, '[2 {:a 1}]', '[2 {:a 2}]', CORRUPT",
    "info, '[2 3]', 3, 3, TORN"
  })
  void findsEachAnomalyAndNoOther(
      String outcome, String written, String stored, String exported, Anomaly expected)
      throws IOException {
    Verdict verdict =
        check(write("ok", "1"), write(outcome, written), reads("1 " + stored, "1 " + exported));

    assertThat(verdict.validity()).isEqualTo(Validity.INVALID);
    assertThat(verdict.offenders()).containsOnlyKeys(expected);
    assertThat(verdict.ids(expected).toLongArray()).containsExactly(2);
  }

  @Test
  void judgesARetriedIdByItsBestAttempt() throws IOException {
    Verdict verdict =
        check(write("fail", "[[1 :a] [2 :a]]"), write("ok", "[[1 :b]]"), reads("1", "[1 :b]"));

    assertThat(verdict.validity()).isEqualTo(Validity.VALID);
  }

  @Test
  void tellsApartIdsThatADoubleWouldNot() throws IOException {
    Verdict verdict =
        check(write("ok", "9007199254740993"), reads("9007199254740993", "9007199254740992"));

    assertThat(verdict.ids(Anomaly.LOST).toLongArray()).containsExactly(9007199254740993L);
    assertThat(verdict.ids(Anomaly.PHANTOM).toLongArray()).containsExactly(9007199254740992L);
  }

  @Test
  void isUnknownWithoutEvidence() throws IOException {
    String one = write("ok", "1");
    for (Verdict verdict :
        List.of(
            check(),
            check(one),
            check(write("info", "1"), reads("1", "1")),
            check(one, "{:type :ok, :f :db-read, :value [1]}"),
            check(one, "{:type :ok, :f :export-read, :value [1]}"),
            check(one, reads("1", "1").replace(":ok", ":fail")),
            check(one, reads("1", "1"), write("ok", "2")))) {
      assertThat(verdict.validity()).isEqualTo(Validity.UNKNOWN);
      assertThat(verdict.doubts()).isNotEmpty();
    }
  }

  @Test
  void needsNoExportReadWhereTheDatabaseContradictsTheClient() throws IOException {
    Verdict verdict =
        check(
            write("ok", "1"),
            write("fail", "2"),
            write("info", "[3 4]"),
            "{:type :ok, :f :db-read, :value [2 3]}",
            "{:type :info, :f :export-read}");

    assertThat(verdict.validity()).isEqualTo(Validity.INVALID);
    assertThat(verdict.ids(Anomaly.LOST).toLongArray()).containsExactly(1);
    assertThat(verdict.ids(Anomaly.PHANTOM).toLongArray()).containsExactly(2);
    assertThat(verdict.ids(Anomaly.TORN).toLongArray()).containsExactly(3);
  }

  @Test
  void takesTheLastReadAsFinal() throws IOException {
    assertThat(check(write("ok", "1"), reads("1", ""), reads("1", "1")).validity())
        .isEqualTo(Validity.VALID);
  }

  @Property(tries = 200, seed = "4")
  void agreesWithPlainSets(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    List<String> lines = new ArrayList<>();
    Set<Long> confirmed = new HashSet<>();
    Set<Long> possible = new HashSet<>();
    List<Long> stored = new ArrayList<>();
    List<Long> exported = new ArrayList<>();
    for (long id : random.longs(30).toArray()) {
      String outcome = List.of("ok", "ok", "info", "fail", "never").get(random.nextInt(5));
      lines.add(outcome.equals("never") ? "" : write(outcome, Long.toString(id)));
      confirmed.addAll(outcome.equals("ok") ? Set.of(id) : Set.of());
      possible.addAll(Set.of("ok", "info").contains(outcome) ? Set.of(id) : Set.of());
      stored.addAll(Collections.nCopies(random.nextInt(2), id));
      exported.addAll(Collections.nCopies(random.nextInt(3), id));
    }
    lines.add(reads(spaced(stored), spaced(exported)));

    Verdict verdict = check(lines.toArray(String[]::new));

    assertThat(List.copyOf(verdict.ids(Anomaly.LOST)))
        .isEqualTo(
            those(
                Stream.concat(confirmed.stream(), stored.stream()), id -> !exported.contains(id)));
    assertThat(List.copyOf(verdict.ids(Anomaly.PHANTOM)))
        .isEqualTo(those(exported.stream(), id -> !possible.contains(id) || !stored.contains(id)));
    assertThat(List.copyOf(verdict.ids(Anomaly.DUPLICATE)))
        .isEqualTo(those(exported.stream(), id -> Collections.frequency(exported, id) > 1));
  }

  private static List<Long> those(Stream<Long> ids, Predicate<Long> chosen) {
    return ids.filter(chosen).distinct().sorted().toList();
  }

  private static String spaced(List<Long> ids) {
    return ids.stream().map(String::valueOf).collect(Collectors.joining(" "));
  }

  private static String write(String outcome, String value) {
    String form = "{:type :%s, :process 0, :f :write, :value %s}";
    return form.formatted("invoke", value) + "\n" + form.formatted(outcome, value);
  }

  private static String reads(String stored, String exported) {
    String form = "{:type :ok, :process 0, :f :%s, :value [%s]}";
    return form.formatted("db-read", stored) + "\n" + form.formatted("export-read", exported);
  }

  private static Verdict check(String... lines) throws IOException {
    byte[] text = String.join("\n", lines).getBytes(UTF_8);
    return ExportChecker.check(HistoryReader.read(new ByteArrayInputStream(text), "h"));
  }
}
