/**
 * The Delta log. delta-standalone, which only this package sees, checks and writes each commit
 * through our log store, unless the table has deletion vectors, which it cannot write. We read the
 * log and write checkpoints ourselves, because it keeps every tombstone in memory.
 */
package io.voltlake.sink.delta;
