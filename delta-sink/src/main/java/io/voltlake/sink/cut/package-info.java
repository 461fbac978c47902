/**
 * The rules of cuts: when VoltDB's counts are an exact position in its serial order, and when the
 * lake holds all rows up to it. It has no I/O, thread or clock of its own.
 */
package io.voltlake.sink.cut;
