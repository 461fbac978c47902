/**
 * The voltlake command line. It parses, calls the other packages and prints; only it sees picocli.
 */
package io.voltlake.sink.cli;
