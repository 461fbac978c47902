/**
 * Finds the rows that VoltDB rolled back and moves them to a side table. {@code Planner} is a pure
 * function of identities and evidence; {@code Retraction} reads and writes the tables.
 */
package io.voltlake.sink.retract;
