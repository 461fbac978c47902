/** Starts and kills a real Kafka broker and Kafka Connect workers, fetched from Maven Central. */
package io.voltlake.check.kafka;
