/**
 * The bank workload's own evidence and checks: cuts must balance, and the mirror must keep the
 * total. It reads the lake with Delta Kernel, and knows cuts and mirrors only from docs/format.md.
 */
package io.voltlake.check.bank;
