package io.voltlake.sink.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileStatisticsTest {
  /** Of up to 19 digits, anywhere in a decimal's 38. */
  @Provide
  Arbitrary<BigDecimal> decimals() {
    return Combinators.combine(Arbitraries.longs(), Arbitraries.integers().between(0, 19))
        .as(
            (digits, zeros) ->
                new BigDecimal(BigInteger.valueOf(digits).multiply(BigInteger.TEN.pow(zeros)), 12));
  }

  @Provide
  Arbitrary<String> longTexts() {
    return Arbitraries.of("~", "\u007f", "é", "東", "\ud7fe", "\ud7ff", "\uffff", "😀")
        .list()
        .ofMinSize(30)
        .ofMaxSize(40)
        .map(rest -> "東" + String.join("", rest));
  }

  @Property(tries = 5000, seed = "1")
  void decimalBoundsHoldWhenReadExactlyOrAsDoubles(@ForAll("decimals") BigDecimal value) {
    BigDecimal min = FileStatistics.decimal(value, false).orElseThrow();
    BigDecimal max = FileStatistics.decimal(value, true).orElseThrow();

    assertThat(value).isBetween(min, max);
    assertThat(value)
        .isBetween(BigDecimal.valueOf(min.doubleValue()), BigDecimal.valueOf(max.doubleValue()));
  }

  @ParameterizedTest
  @CsvSource({
    "1234567.890000000000, 1234567.890000000000, 1234567.890000000000",
    "123456.123456789012, 123456.123456788000, 123456.123456791000",
    "99999999999999999999999999.999999999999, 99999999999999800000000000.000000000000,",
    "-99999999999999999999999999.999999999999,, -99999999999999800000000000.000000000000"
  })
  void decimalBoundsAreExactIfShortAndNeverPassTheType(
      BigDecimal value, BigDecimal min, BigDecimal max) {
    assertThat(FileStatistics.decimal(value, false).orElse(null)).isEqualTo(min);
    assertThat(FileStatistics.decimal(value, true).orElse(null)).isEqualTo(max);
  }

  @Property(tries = 2000, seed = "2")
  void longTextHasAnUpperBoundInBothOrders(@ForAll("longTexts") String value) {
    String max = FileStatistics.text(value, true).orElseThrow();

    assertThat(value).isLessThanOrEqualTo(max);
    assertThat(Arrays.compareUnsigned(value.getBytes(UTF_8), max.getBytes(UTF_8))).isNotPositive();
  }
}
