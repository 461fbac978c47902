/**
 * The command {@code voltlake demo}: the whole pipeline on a real local VoltDB, with one crash of
 * the daemon, checked at the end. It shares its pipeline with the fault runs.
 */
package io.voltlake.check.demo;
