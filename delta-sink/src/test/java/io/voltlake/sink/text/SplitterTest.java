package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitterTest {
  private static final List<Dialect> DIALECTS =
      List.of(
          Dialect.CSV,
          Dialect.quoted('\t'),
          new Dialect('|', '\'', '\\', '\n'),
          new Dialect('東', 'é', 'é', '§'));

  @Provide
  Arbitrary<List<String>> records() {
    return awkward(8).list().ofMinSize(1).ofMaxSize(5);
  }

  @Provide
  Arbitrary<String> noise() {
    return Arbitraries.strings().withChars("\"\"\",a\n ").ofMaxLength(12);
  }

  private static Arbitrary<String> awkward(int length) {
    return Arbitraries.strings().withChars("\"',|\\\t\r\n #\0aé東").ofMaxLength(length);
  }

  @Property(tries = 3000, seed = "1")
  void theFastPathAndTheLibraryBothReturnWhatTheExporterWrote(
      @ForAll("records") List<String> values) throws BadRecord {
    for (Dialect dialect : DIALECTS) {
      byte[] record = asExported(values, dialect).getBytes(UTF_8);
      Splitter splitter = new Splitter(dialect);

      assertThat(texts(splitter.split(record, 0, record.length))).isEqualTo(values);
      assertThat(splitter.sawExporterForm()).isTrue();
      assertThat(texts(splitter.splitWithLibrary(record, 0, record.length))).isEqualTo(values);
    }
  }

  @Property(tries = 5000, seed = "2")
  void whateverTheFastPathAcceptsTheLibraryReadsAlike(@ForAll("noise") String noise)
      throws BadRecord {
    byte[] record = ('"' + noise + '"').getBytes(UTF_8);
    Splitter splitter = new Splitter(Dialect.CSV);
    List<String> read;
    try {
      read = texts(splitter.split(record, 0, record.length));
    } catch (BadRecord e) {
      assertThat(splitter.sawExporterForm()).isFalse();
      return;
    }
    assertThat(texts(splitter.splitWithLibrary(record, 0, record.length))).isEqualTo(read);
  }

  @Property(tries = 3000, seed = "3")
  void readsRecordsThatAreQuotedOnlyWhereNeeded(@ForAll("records") List<String> values)
      throws BadRecord {
    byte[] record =
        values.stream()
            .map(v -> v.matches("(?s).*[\",\r\n].*") ? asExported(List.of(v), Dialect.CSV) : v)
            .collect(Collectors.joining(","))
            .getBytes(UTF_8);

    assertThat(texts(new Splitter(Dialect.CSV).split(record, 0, record.length))).isEqualTo(values);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"a\",\"b", "\"a\"\n\"b\"", "a,b\rc", "\"a\"b\",\"c\"", "\"a\"b,c"})
  void refusesBrokenQuotingAndASecondRow(String text) {
    byte[] record = text.getBytes(UTF_8);

    assertThatThrownBy(() -> new Splitter(Dialect.CSV).split(record, 0, record.length))
        .isInstanceOf(BadRecord.class);
  }

  private static String asExported(List<String> values, Dialect dialect) {
    StringBuilder line = new StringBuilder();
    for (String value : values) {
      line.append(line.isEmpty() ? "" : dialect.separator()).append(dialect.quote());
      for (char next : value.toCharArray()) {
        line.append(next == dialect.quote() || next == dialect.escape() ? dialect.escape() : "");
        line.append(next);
      }
      line.append(dialect.quote());
    }
    return line.toString();
  }

  private static List<String> texts(Fields fields) {
    return IntStream.range(0, fields.count()).mapToObj(fields::text).toList();
  }
}
