package io.voltlake.check.cli;

/**
 * A picocli command that another module adds to voltlake-check, by naming it in META-INF/services.
 * The checker thus needs neither the fault runs nor the benchmark.
 */
public interface Subcommand {}
