/**
 * Turns the CSV records that VoltDB's Kafka and file exporters write into rows, each with the
 * columns that its stream had at its export time.
 */
package io.voltlake.sink.text;
