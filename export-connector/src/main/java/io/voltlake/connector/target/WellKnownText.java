package io.voltlake.connector.target;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import java.util.stream.Collectors;
import org.voltdb.types.GeographyPointValue;
import org.voltdb.types.GeographyValue;

/** Geography as WKT, to VoltDB's 12 decimals. VoltDB's own text varies with the JVM's locale. */
public final class WellKnownText {
  private static final double SMALLEST = 1e-12;

  private final DecimalFormat degrees =
      new DecimalFormat("0.0###########", DecimalFormatSymbols.getInstance(Locale.ROOT));

  public String of(GeographyPointValue point) {
    return "POINT (" + coordinates(point) + ")";
  }

  public String of(GeographyValue polygon) {
    return polygon.getRings().stream()
        .map(
            ring ->
                ring.stream().map(this::coordinates).collect(Collectors.joining(", ", "(", ")")))
        .collect(Collectors.joining(", ", "POLYGON (", ")"));
  }

  private String coordinates(GeographyPointValue point) {
    return format(point.getLongitude()) + " " + format(point.getLatitude());
  }

  private String format(double value) {
    return degrees.format(Math.abs(value) < SMALLEST ? 0 : value);
  }
}
