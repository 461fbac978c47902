/**
 * The Delta log. We read it and write its entries and checkpoints ourselves. A change to a table's
 * definition goes through delta-standalone, which only this package sees.
 */
package io.voltlake.sink.delta;
