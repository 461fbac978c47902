package io.voltlake.sink.catalog;

import java.util.List;

/**
 * A table as analysts will see it.
 *
 * @param location an absolute directory or an S3 address, not escaped
 * @param columns the stream's own columns
 * @param key the columns that identify a row; empty if the table has no current-state view
 */
public record LakeTable(String name, String location, List<String> columns, List<String> key) {
  public LakeTable {
    columns = List.copyOf(columns);
    key = List.copyOf(key);
  }

  public boolean hasView() {
    return !key.isEmpty();
  }

  public String viewName() {
    return name + "_current";
  }
}
