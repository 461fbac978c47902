/**
 * How settings are declared, loaded and checked. Each package declares its own; this knows none.
 */
package io.voltlake.sink.config;
