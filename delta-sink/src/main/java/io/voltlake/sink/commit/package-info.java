/**
 * The rules of exactly-once: identity, repeats, gaps, rewinds, schemas and epochs. It has no I/O,
 * thread or clock of its own, so a simulation can drive it.
 */
package io.voltlake.sink.commit;
