package io.voltlake.check.audit;

import java.time.Instant;

/**
 * The results of checking a table by itself that the comparison with VoltDB needs.
 *
 * @param relayed whether rows come by way of Kafka or files
 */
record Inspection(SequenceCheck sequences, boolean relayed, Instant acceptedBefore) {}
