/**
 * Finds the rows that VoltDB rolled back and moves them to a side table. Planning is a pure
 * function of identities and positions; only {@code Retraction} and {@code LivePositions} do I/O.
 */
package io.voltlake.sink.retract;
