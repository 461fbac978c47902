/**
 * The Delta log. delta-standalone, which only this package sees, checks and writes each commit
 * through our log store. Reading and checkpoints are ours, so that they hold no tombstones in
 * memory.
 */
package io.voltlake.sink.delta;
