/**
 * The benchmark. Each case measures Voltlake and its yardstick in one run, on the same rows,
 * through the real launchers, and checks the tables that result.
 */
package io.voltlake.check.bench;
