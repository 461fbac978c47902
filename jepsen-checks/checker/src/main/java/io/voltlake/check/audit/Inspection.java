package io.voltlake.check.audit;

import java.time.Instant;

/**
 * What a table showed by itself, for the comparison with VoltDB to build on.
 *
 * @param relayed whether rows come by way of Kafka or files
 */
record Inspection(SequenceCheck sequences, boolean relayed, Instant acceptedBefore) {}
