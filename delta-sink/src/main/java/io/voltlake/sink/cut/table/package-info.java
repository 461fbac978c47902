/** The table {@code voltlake_cuts}: reading it, adding to it and keeping it small. */
package io.voltlake.sink.cut.table;
