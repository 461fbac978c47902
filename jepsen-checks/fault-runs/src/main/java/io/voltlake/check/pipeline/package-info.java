/**
 * A whole pipeline of real servers: VoltDB, perhaps Kafka, daemons and a store. The demo and fault
 * runs load and break it; this package only wires, drains and stops it.
 */
package io.voltlake.check.pipeline;
