/**
 * The tables of a lake as one sink: where each is, the thread on which it commits, and the lease
 * that says which daemon writes. It gives the rules in {@code commit} their I/O, threads and clock.
 */
package io.voltlake.sink.lake;
