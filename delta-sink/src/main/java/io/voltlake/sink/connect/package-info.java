/**
 * The Kafka route as a Kafka Connect sink: each task drives the feeds of the topics assigned to it
 * and claims their tables. Only this package sees Connect's API.
 */
package io.voltlake.sink.connect;
