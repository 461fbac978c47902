package io.voltlake.check.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryReaderTest {
  private static final String EDN =
      """
      ; a comment
      #jepsen.history.Op{:index 0, :time 5, :type :invoke, :process 0, :f :write, :value [1 2N]}
      {:type :info, :process :nemesis, :f :write, :value [:isolated {"n1" #{"n2" "n3"}}]}

      {:type :ok, :process 0, :f :write, :value [1 2], :a/type 1, :at #inst "2024-02-29T12:30:45Z"}
      {:type :invoke, :process 1, :f :write, :value 9223372036854775807}
      {:type :info, :process 1, :f :write, :error #object[a.B 0x5f "0x1 \\" 1/2"], :r 1/2, :n ##NaN}
      {:type :ok, :process 2, :f :read-db, :value #{2 1}}
      {:type :ok, :process 2, :f :export-read, :value (1 2 9223372036854775806)}
      """;
  private static final String JSON =
      """
      {"type":"invoke","process":0,"f":"write","value":[1,"2"],"extra":{"a":[null,1.5]}}
      {"type":"info","process":"nemesis","f":"kill","value":"n1"}
      { "type": ":ok", "process": 0, "f": ":write", "value": [1, 2] }
      {"type":"invoke","process":1,"f":"write","value":9223372036854775807}
      {"type":"info","process":1,"f":"write","value":null}
      {"type":"OK","process":2,"f":" DB-Read ","value":[2,1]}
      {"type":"ok","process":2,"f":"read-export","value":[1,2,9223372036854775806]}
      """;

  @ParameterizedTest
  @ValueSource(strings = {EDN, JSON})
  void readsTheSameHistoryHoweverItWasSaved(String text) throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(text.getBytes(UTF_8));
    }
    for (byte[] bytes :
        List.of(
            text.getBytes(UTF_8),
            text.strip().getBytes(UTF_8),
            ("\ufeff" + text.replace("\n", "\r\n")).getBytes(UTF_8),
            text.replace("\n", "\r").getBytes(UTF_8),
            text.getBytes(StandardCharsets.UTF_16),
            zipped.toByteArray())) {
      History history = HistoryReader.read(new ByteArrayInputStream(bytes), "h");

      assertThat(history.operations()).isEqualTo(7);
      assertThat(ids(history.writes().rows())).containsExactly(1, 2, Long.MAX_VALUE);
      assertThat(history.writes().outcome(0)).isEqualTo(Operation.Type.OK);
      assertThat(history.writes().outcome(2)).isEqualTo(Operation.Type.INFO);
      assertThat(ids(history.databaseRead().orElseThrow())).containsExactly(1, 2);
      assertThat(ids(history.exportRead().orElseThrow())).containsExactly(1, 2, Long.MAX_VALUE - 1);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{:type :ok, :f :write, :value [1",
        "{:type :ok, :f :write, :value 1.0}",
        "{:type :ok, :f :write, :value 0x10}",
        "{:type :ok, :f :write, :value 9223372036854775808}",
        "{:type :ok, :f :write, :value 1} {:type :ok, :f :write, :value 2}",
        "{:type :ok, :f :write, :value 1, :value 2}",
        "{:type :done, :f :write, :value 1}",
        "{:type :ok, :f :write}",
        "{:f :write, :value 1}",
        "{:type}",
        "nil",
        "INFO jepsen.core - Run complete",
        "{\"type\":\"ok\",\"f\":\"write\",\"value\":[1",
        "{\"type\":\"ok\",\"f\":\"write\",\"value\":1e3}",
        "{\"type\":\"ok\",\"f\":\"db-read\",\"value\":[1,null]}"
      })
  void namesABrokenLineByNumber(String line) {
    String good = "{:type :ok, :f :write, :value 5}\r\n";

    assertThatThrownBy(() -> read(good + "\r\n" + line + "\r\n" + good))
        .isInstanceOf(BrokenLineException.class)
        .hasMessageStartingWith("h, line 3: ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"#'clojure.core/inc", "[#'a/b? 'c]", "::d", "#<Atom@1f: 3>"})
  void readsWhatClojurePrintsInAnExceptionsData(String data) throws IOException {
    String line = "{:type :ok, :process 0, :f :db-read, :data {:fn " + data + "}, :value [7]}";

    History history = HistoryReader.read(new ByteArrayInputStream(line.getBytes(UTF_8)), "h");

    assertThat(history.databaseRead().orElseThrow().id(0)).isEqualTo(7);
  }

  @Test
  void refusesEndlessNesting() {
    assertThatThrownBy(() -> read("[".repeat(1_000_000))).hasMessageContaining("line 1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{:type :ok, :f :db-read, :value [%s]}\n",
        "{\"type\":\"ok\",\"f\":\"db-read\",\"value\":[%s]}\n"
      })
  void readsLinesLongerThanItsBuffer(String form) throws IOException {
    long[] expected = LongStream.range(0, 150_000).map(n -> Long.MIN_VALUE + n).toArray();
    List<String> shuffled =
        new ArrayList<>(LongStream.of(expected).mapToObj(Long::toString).toList());
    Collections.shuffle(shuffled, new Random(1));
    String line = form.formatted(String.join(",", shuffled));

    assertThat(ids(read(line + line).databaseRead().orElseThrow())).isEqualTo(expected);
    assertThatThrownBy(() -> read(line + line.replace("]", ",2.5]")))
        .hasMessageContaining("line 2: 2.5 is not an id");
  }

  @Test
  void readsWhatTheWriterWrote(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("history.edn");
    Entries rows = new Entries().add(-1, "a \"b\"\nc").add(2);
    try (HistoryWriter writer = new HistoryWriter(file)) {
      writer.write(new Operation(1, "0", Operation.Type.INVOKE, Operation.WRITE, rows));
      writer.nemesis(2, "kill-node", "node \"1\"");
      writer.write(new Operation(3, "0", Operation.Type.OK, Operation.WRITE, Entries.of(-1, 2)));
    }

    IdTable written = HistoryReader.read(file).writes().rows();

    assertThat(ids(written)).containsExactly(-1, 2);
    assertThat(written.digest(0)).isEqualTo(Digest.of("a \"b\"\nc"));
    assertThat(written.digest(1)).isEqualTo(Digest.NONE);
  }

  private static History read(String text) throws IOException {
    return HistoryReader.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "h");
  }

  private static long[] ids(IdTable table) {
    return IntStream.range(0, table.size()).mapToLong(table::id).toArray();
  }
}
