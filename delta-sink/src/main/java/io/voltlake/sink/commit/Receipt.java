package io.voltlake.sink.commit;

/** Proof that a version of the table holds all of a batch: some rows new, the rest repeats. */
public record Receipt(long version, long stored, long repeats) {}
