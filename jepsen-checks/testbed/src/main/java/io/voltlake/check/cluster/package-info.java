/**
 * Real servers as child processes: VoltDB and the daemon. Starts them, signals them and always
 * reaps them. Knows nothing of workloads or verdicts.
 */
package io.voltlake.check.cluster;
