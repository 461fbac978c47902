package io.voltlake.sink.admin;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.lake.AllowedLocations;
import java.util.List;
import java.util.Map;

/**
 * The former name of {@link AllowedLocations}.
 *
 * @deprecated use {@link AllowedLocations}
 */
@Deprecated
public final class LocationRule {
  private LocationRule() {}

  public static List<String> problems(Settings settings) {
    return AllowedLocations.problems(settings);
  }

  public static Map<String, String> locations(Settings settings) {
    return AllowedLocations.locations(settings);
  }
}
