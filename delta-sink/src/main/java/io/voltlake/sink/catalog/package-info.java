/**
 * The SQL that makes the tables and their current-state views visible to query engines. Only {@code
 * Databricks} talks to anything, and only to the workspace that the settings name.
 */
package io.voltlake.sink.catalog;
