/** Checkers: pure functions from a history to a verdict. No I/O, threads or clock. */
package io.voltlake.check.check;
