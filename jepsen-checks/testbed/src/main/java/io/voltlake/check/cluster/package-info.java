/**
 * Real servers as child processes: VoltDB and the daemon. Starts them, signals them, partitions
 * their network, and ends them when this JVM ends. Knows nothing of workloads or verdicts.
 */
package io.voltlake.check.cluster;
