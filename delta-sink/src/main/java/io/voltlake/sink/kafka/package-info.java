/**
 * Reads the topics of VoltDB's Kafka exporter into batches that carry their own offsets. Touches
 * Kafka's clients, and tables only through the sink.
 */
package io.voltlake.sink.kafka;
