/** The {@code voltlake-check} command line. It parses, prints and sets the exit code; no more. */
package io.voltlake.check.cli;
