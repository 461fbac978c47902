/**
 * How a feature works on a table while ingest goes on: it reads and writes files on its own thread,
 * and takes a turn with the table's committer to publish them. It knows nothing of Delta's log.
 */
package io.voltlake.sink.table;
