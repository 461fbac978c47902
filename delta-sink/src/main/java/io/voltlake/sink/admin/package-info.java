/**
 * What an operator sees: probes, metrics, the status page and logs. It only watches the lake, and
 * only it sees Micrometer and Logback.
 */
package io.voltlake.sink.admin;
