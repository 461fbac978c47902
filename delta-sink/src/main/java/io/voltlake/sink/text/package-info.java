/**
 * Turns the text that VoltDB's Kafka and file exporters write into rows: DDL and its versions, CSV
 * dialects and values. It reads schema files and touches nothing else.
 */
package io.voltlake.sink.text;
