/**
 * Remembers which files and folders a table already holds, so that an import does not read them
 * again. The record lives beside the table, and losing it costs only time.
 */
package io.voltlake.sink.files.finished;
