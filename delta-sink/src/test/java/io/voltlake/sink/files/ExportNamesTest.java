package io.voltlake.sink.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.config.Settings;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportNamesTest {
  @ParameterizedTest
  @CsvSource({
    "site-5025109354777444351-KINDS-20261225075516, yyyyMMddHHmmss, site, kinds, 2026-12-25T07:55:16Z",
    "active-eu-1-a-7-MY_T-20261225075516-(2), yyyyMMddHHmmss, eu-1-a, my_t, 2026-12-25T07:55:16Z",
    "site-7-KINDS-20261225075516 (copy), yyyyMMddHHmmss, site, kinds, 2026-12-25T07:55:16Z",
    "site-7-KINDS-25-Dec-2026, dd-MMM-yyyy, site, kinds, 2026-12-25T00:00:00Z",
    "0000000000000000007-KINDS-(0)-2, yyyyMMddHHmmss, '', kinds, 1970-01-01T00:00:01Z",
    "5025109354777444351-KINDS-(0), yyyyMMddHHmmss, '', kinds, 1970-01-01T00:00:01Z"
  })
  void readsTheExportersNames(
      String stem, String format, String nonce, String stream, Instant period) {
    ExportName name = names(format).ofFile(stem, 1000);

    assertThat(name)
        .extracting("nonce", "stream", "periodMillis")
        .containsExactly(nonce, stream, period.toEpochMilli());
  }

  @Test
  void findsTheStreamEvenIfTheDateHasAnotherFormat() {
    assertThat(names("").ofFile("site-5025109354777444351-KINDS-25-Dec-2026", 0))
        .extracting("stream")
        .isEqualTo("kinds");
    assertThat(names("").ofFile("report-2026", 0)).isNull();
  }

  private static ExportNames names(String format) {
    return new ExportNames(
        new Settings(format.isEmpty() ? Map.of() : Map.of("export.dateformat", format)));
  }
}
