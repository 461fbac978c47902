package io.voltlake.connector.target;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.voltdb.types.GeographyPointValue;
import org.voltdb.types.GeographyValue;

class WellKnownTextTest {
  @Test
  void isTheSameWhereDecimalsAreWrittenWithCommas() {
    String point = "POINT (-71.123456789012 0.0)";
    String polygon =
        "POLYGON ((0.0 0.0, 9.5 0.0, 9.5 9.5, 0.0 0.0), (5.0 1.0, 8.0 4.0, 8.0 1.0, 5.0 1.0))";
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      WellKnownText text = new WellKnownText();

      assertThat(text.of(GeographyPointValue.fromWKT(point))).isEqualTo(point);
      assertThat(text.of(GeographyValue.fromWKT(polygon))).isEqualTo(polygon);
    } finally {
      Locale.setDefault(before);
    }
  }
}
