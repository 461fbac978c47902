package io.voltlake.sink.commit;

import org.jspecify.annotations.Nullable;

/**
 * A durable data file that is not yet in the log.
 *
 * @param path for the log, URI-encoded
 * @param statistics Delta's JSON
 */
public record NewFile(
    String path,
    @Nullable String partitionValue,
    long size,
    long createdMillis,
    long rows,
    String statistics) {}
