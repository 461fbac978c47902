package io.voltlake.sink.config;

import java.util.List;
import java.util.Set;

/**
 * The outcome of loading.
 *
 * @param settings the values that were sound
 * @param problems why these settings must not be used
 * @param notes what was passed over, for whoever validates
 * @param rejected the keys that were given but are not in {@code settings}
 */
public record Loaded(
    Settings settings, List<String> problems, List<String> notes, Set<String> rejected) {}
