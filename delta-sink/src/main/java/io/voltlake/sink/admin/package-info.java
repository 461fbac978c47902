/**
 * What an operator sees and sets: probes, metrics, the status page, logs and the team's rules. It
 * only watches the lake, and only it sees Micrometer and Logback.
 */
package io.voltlake.sink.admin;
