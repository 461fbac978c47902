/**
 * Mirrors: tables with one row per key, derived from a stream's table, and loaded and repaired from
 * VoltDB. It reaches tables only through their committers, and VoltDB only to read.
 */
package io.voltlake.sink.mirror;
