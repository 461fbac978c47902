package io.voltlake.check.bank;

/**
 * Where a cut ends in one partition of one stream.
 *
 * @param exportedThrough no row in the cut has a later export time, in microseconds
 * @param missingRows how many numbers up to {@code lastSequence} it admits to have no row for
 */
public record Position(
    String stream, long partition, long lastSequence, long exportedThrough, long missingRows) {}
