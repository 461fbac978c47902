package io.voltlake.sink.files;

import io.voltlake.sink.config.Settings;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.Locale;
import java.util.Objects;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the exporter's names: {@code nonce-generation-STREAM-date} for a file, or {@code
 * generation-STREAM} in a period folder named {@code nonce-date}.
 */
final class ExportNames {
  static final String DEFAULT_DATE_FORMAT = "yyyyMMddHHmmss";
  static final String ACTIVE = "active-";

  private static final String STREAM = "([A-Za-z_][\\w$]*)";
  private static final Pattern BATCHED =
      Pattern.compile(
          "(-?\\d+)-" + STREAM + "(?:-\\d{1,3})?(?:-\\((\\d+)\\))?(?:-\\d{1,3})?(?: .*)?");
  private static final Pattern MIDDLE = Pattern.compile("-(?=(\\d+)-" + STREAM + "-)");
  private static final Pattern HOST = Pattern.compile("-\\((\\d+)\\)");

  private final SimpleDateFormat dates;

  ExportNames(Settings settings) {
    dates = new SimpleDateFormat(settings.get(ImportSettings.DATE_FORMAT), Locale.US);
    dates.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
    dates.setLenient(false);
  }

  /** Reads a file's name without its extension; null if it is not one of the exporter's. */
  synchronized @Nullable ExportName ofFile(String stem, long folderPeriod) {
    String name = withoutActive(stem);
    Matcher batched = BATCHED.matcher(name);
    if (batched.matches()) {
      String host = Objects.toString(batched.group(3), "");
      return new ExportName(
          lower(batched.group(2)), "", batched.group(1), folderPeriod, host, true);
    }
    // A nonce or a date can look like the middle too. A readable date decides, or else the longer
    // generation.
    ExportName best = null;
    Matcher host = HOST.matcher(name);
    String hostId = host.find() ? host.group(1) : "";
    for (Matcher middle = MIDDLE.matcher(name); middle.find(); ) {
      ExportName found =
          new ExportName(
              lower(middle.group(2)),
              name.substring(0, middle.start()),
              middle.group(1),
              date(name, middle.end(2) + 1),
              hostId,
              false);
      best = best == null || weight(found) >= weight(best) ? found : best;
    }
    return best;
  }

  /** Reads a period folder's name; the result has no stream, and maybe no period. */
  synchronized ExportName ofFolder(String folder) {
    String name = withoutActive(folder);
    for (int dash = name.indexOf('-'); dash >= 0; dash = name.indexOf('-', dash + 1)) {
      long period = date(name, dash + 1);
      if (period != ExportName.NO_PERIOD) {
        return new ExportName("", name.substring(0, dash), "", period, "", true);
      }
    }
    return ExportName.ofStream("");
  }

  private static int weight(ExportName name) {
    return name.generation().length() + (name.periodMillis() == ExportName.NO_PERIOD ? 0 : 1000);
  }

  @SuppressWarnings("JavaUtilDate") // The pattern language is the exporter's.
  private long date(String name, int from) {
    Date date = dates.parse(name, new ParsePosition(from));
    return date == null || date.getTime() < 0 ? ExportName.NO_PERIOD : date.getTime();
  }

  private static String withoutActive(String name) {
    return name.startsWith(ACTIVE) ? name.substring(ACTIVE.length()) : name;
  }

  private static String lower(String stream) {
    return stream.toLowerCase(Locale.ROOT);
  }
}
