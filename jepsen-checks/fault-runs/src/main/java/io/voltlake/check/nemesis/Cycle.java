package io.voltlake.check.nemesis;

/** One fault from its injection to the end of its repair. Times are epoch milliseconds. */
public record Cycle(FaultKind fault, String description, long struck, long healing, long healed) {}
