/**
 * The Delta log. delta-standalone, which only this package sees, checks and writes each commit
 * through our log store. We read the log and write checkpoints ourselves, because it keeps every
 * tombstone in memory.
 */
package io.voltlake.sink.delta;
