/**
 * The SQL that makes the tables and their current-state views visible to query engines. It reads
 * the lake and VoltDB's catalog. Only {@code Databricks} changes anything, and only in the
 * workspace that the settings name.
 */
package io.voltlake.sink.catalog;
