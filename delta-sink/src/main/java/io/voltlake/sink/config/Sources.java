package io.voltlake.sink.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where settings come from, weakest first.
 *
 * @param environment the name of the overlay
 * @param variables the process's environment variables
 * @param overrides {@code key=value} pairs from the command line
 */
public record Sources(
    @Nullable Path file,
    @Nullable String environment,
    Map<String, String> variables,
    List<String> overrides) {}
