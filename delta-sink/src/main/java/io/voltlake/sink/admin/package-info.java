/**
 * What an operator sees: probes, metrics, the status page and logs. It is told what the lake and
 * VoltDB do, and changes neither. Only it sees Micrometer and Logback.
 */
package io.voltlake.sink.admin;
