package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class EightBytesTest {
  @Property(tries = 3000, seed = "1")
  void findsTheFirstOfAByteAsStringDoes(
      @ForAll @Size(min = 1, max = 40) byte[] text,
      @ForAll @IntRange(max = 39) int place,
      @ForAll @IntRange(max = 39) int start) {
    byte wanted = text[place % text.length];
    int from = start % (place % text.length + 1);

    assertThat(EightBytes.indexOf(text, wanted, from))
        .isEqualTo(new String(text, ISO_8859_1).indexOf(wanted & 0xff, from));
  }

  @Property(tries = 3000, seed = "2")
  void readsAnyEightDigits(@ForAll @IntRange(max = 99_999_999) int value) {
    byte[] text = Integer.toString(100_000_000 + value).getBytes(ISO_8859_1);

    assertThat(EightBytes.eightDigits(text, 1)).isEqualTo(value);
  }

  @Test
  void refusesEveryOtherByteInEveryPlace() {
    for (int place = 0; place < Long.BYTES; place++) {
      for (int other = 0; other < 256; other++) {
        byte[] text = "90909090".getBytes(ISO_8859_1);
        text[place] = (byte) other;

        assertThat(EightBytes.eightDigits(text, 0) == -1).isEqualTo(other < '0' || other > '9');
      }
    }
  }
}
