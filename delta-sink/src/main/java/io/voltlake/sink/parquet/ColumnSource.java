package io.voltlake.sink.parquet;

import io.voltlake.connector.row.ColumnBuilder;
import java.io.IOException;

/** The values of one column of one row group, in order. */
interface ColumnSource {
  /** For a column that the file does not have. */
  ColumnSource NULLS =
      (out, rows) -> {
        for (int row = 0; row < rows; row++) {
          out.addNull();
        }
      };

  /** Adds the next values. */
  void copy(ColumnBuilder out, int rows) throws IOException;
}
