/**
 * Reads VoltDB's DDL, as sqlcmd scripts, into the columns and keys of its streams and tables. It
 * reads the scripts and touches nothing else.
 */
package io.voltlake.sink.ddl;
