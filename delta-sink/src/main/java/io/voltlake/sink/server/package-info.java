/**
 * The direct route: admits connectors, bounds the memory that their rows take, and hands each block
 * to the sink. It knows nothing of tables or storage.
 */
package io.voltlake.sink.server;
