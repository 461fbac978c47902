package io.voltlake.sink.commit;

/**
 * Of the sequence numbers {@code first} to {@code last} of a partition, {@code rows} never came.
 */
public record Gap(long partition, long first, long last, long rows) {}
