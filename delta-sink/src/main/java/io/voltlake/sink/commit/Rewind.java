package io.voltlake.sink.commit;

/**
 * A partition started to reuse sequence numbers.
 *
 * @param sequence the first number reused
 * @param exportedAt the export time of the first new row, in microseconds
 * @param rows the rows that had come with that number or a later one. VoltDB has rolled them back,
 *     unless the stream was only created again
 * @param settled whether an operator has retracted rows of this partition up to the rewind or later
 */
public record Rewind(long partition, long sequence, long exportedAt, long rows, boolean settled) {}
