/**
 * Decides whether VoltDB or the sink caused each anomaly, by comparing a table with the witness's
 * record of what VoltDB delivered. Pure: it reads no file and starts nothing.
 */
package io.voltlake.check.blame;
