package io.voltlake.sink.mirror;

/** The rows that a sync adds to a mirror, changes in it and removes from it. */
public record Repairs(long added, long changed, long removed) {}
