/**
 * The long-lived process: wires the sources and the admin port to the lake while it holds the
 * lease.
 */
package io.voltlake.sink.daemon;
