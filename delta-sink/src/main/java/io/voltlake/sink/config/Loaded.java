package io.voltlake.sink.config;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The outcome of loading.
 *
 * @param settings the values that were sound
 * @param problems why these settings must not be used
 * @param notes what was passed over, for whoever validates
 * @param rejected the keys that were given but are not in {@code settings}
 * @param shown the sound values as they may be printed, in order and with no secret
 */
public record Loaded(
    Settings settings,
    List<String> problems,
    List<String> notes,
    Set<String> rejected,
    Map<String, String> shown) {
  public Loaded and(List<String> moreProblems) {
    List<String> all = Stream.concat(problems.stream(), moreProblems.stream()).toList();
    return new Loaded(settings, all, notes, rejected, shown);
  }
}
