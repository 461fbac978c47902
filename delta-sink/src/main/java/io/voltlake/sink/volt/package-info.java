/**
 * The client connection to VoltDB, and what it reads: the catalog and the export statistics. Only
 * this package opens such a connection.
 */
package io.voltlake.sink.volt;
