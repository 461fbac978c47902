package io.voltlake.check.witness;

/** A workload's row with its export identity, as VoltDB delivered it or as a table holds it. */
public record ExportedRow(long partition, long sequence, long micros, long id, String payload) {}
