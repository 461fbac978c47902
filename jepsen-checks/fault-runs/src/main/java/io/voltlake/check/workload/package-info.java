/**
 * Transactions through the VoltDB client, and the history of what the client was told. Knows the
 * schema that it writes, and nothing of the lake.
 */
package io.voltlake.check.workload;
