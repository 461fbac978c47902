package io.voltlake.sink.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PropertiesFileTest {
  @TempDir Path dir;
  private final List<String> problems = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "owner=Caf\u00e9 team\r\n",
        "owner=Caf\u00e9 team\r",
        "\uFEFF# comment\r\n\r\nowner=Caf\u00e9 team\r\n\u001A",
        " \towner  =  Caf\u00e9 team \t ",
        "\u00A0owner\u00A0=\u00A0Caf\u00e9 team\u00A0\u200B",
        "owner: \"Caf\u00e9 team\"",
        "owner=Caf\\u00e9 \\  \r\n    team",
        "owner=Caf\u00e9 team\nowner=Caf\u00e9 team"
      })
  void readsAValueHoweverItWasTyped(String text) throws IOException {
    assertThat(read(text.getBytes(UTF_8))).isEqualTo(Map.of("owner", "Caf\u00e9 team"));
    assertThat(problems).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "UTF-16LE", "UTF-16BE", "windows-1252"})
  void readsTheEncodingsOfWindowsEditors(String charset) throws IOException {
    assertThat(read("owner=Caf\u00e9\r\n".getBytes(Charset.forName(charset))))
        .isEqualTo(Map.of("owner", "Caf\u00e9"));
  }

  @Test
  void keepsABackslashThatEscapesNothing() throws IOException {
    assertThat(read("a=\\w+\\.\\d\nb=\\\\w\nc=x\\ty\nd=C:\\users".getBytes(UTF_8)))
        .isEqualTo(Map.of("a", "\\w+\\.\\d", "b", "\\w", "c", "x\ty", "d", "C:\\users"));
  }

  @Test
  void refusesToGuessBetweenTwoValuesOrAtATrailingComment() throws IOException {
    read("a=1\n\na=2\nb=/lake # the lake\nc=x \\# y".getBytes(UTF_8));

    assertThat(problems)
        .satisfiesExactly(
            twice -> assertThat(twice).contains(":3: a has another value at", ":1;"),
            comment -> assertThat(comment).contains(":4: b: put the comment on a line"));
  }

  @Test
  void refusesWhatIsNotASmallTextFile() {
    assertThatThrownBy(() -> read(new byte[2 << 20])).hasMessageContaining("limit of 1 MB");
    assertThatThrownBy(() -> read(new byte[] {'P', 'K', 3, 0})).hasMessageContaining("not a text");
  }

  @Property(tries = 200, seed = "8")
  void readsWhatJavaItselfWrites(
      @ForAll @AlphaChars @StringLength(min = 1, max = 8) String key,
      @ForAll @CharRange(from = ' ', to = '\u017f') @StringLength(max = 30) String middle)
      throws IOException {
    Properties written = new Properties();
    written.setProperty(key, "x" + middle + "x");
    StringWriter text = new StringWriter();
    written.store(text, null);
    Path file = Files.writeString(Files.createTempFile("voltlake", ".properties"), text.toString());
    try {
      assertThat(PropertiesFile.read(file, problems))
          .singleElement()
          .returns(key, Assignment::key)
          .returns("x" + middle + "x", Assignment::value);
    } finally {
      Files.delete(file);
    }
  }

  private Map<String, String> read(byte[] content) throws IOException {
    return PropertiesFile.read(Files.write(dir.resolve("a.properties"), content), problems).stream()
        .collect(Collectors.toMap(Assignment::key, Assignment::value));
  }
}
