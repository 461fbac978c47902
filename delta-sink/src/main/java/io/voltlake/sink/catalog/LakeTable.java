package io.voltlake.sink.catalog;

import java.util.List;
import java.util.Optional;

/**
 * A table as analysts will see it.
 *
 * @param location an absolute directory or an S3 address, not escaped
 * @param columns the stream's own columns
 * @param key the columns that identify a row; empty if the table has no current-state view
 * @param streamInCuts its name in the cuts table, if it gets a view of its settled rows
 * @param isMirror whether it is a mirror, which then has the current-state view of its stream
 */
public record LakeTable(
    String name,
    String location,
    List<String> columns,
    List<String> key,
    Optional<String> streamInCuts,
    boolean isMirror) {
  /** A table that no cut covers. */
  public LakeTable(String name, String location, List<String> columns, List<String> key) {
    this(name, location, columns, key, Optional.empty(), false);
  }

  public LakeTable {
    columns = List.copyOf(columns);
    key = List.copyOf(key);
  }

  public boolean hasView() {
    return !key.isEmpty();
  }

  String settledName() {
    return name + "_settled";
  }

  public String viewName() {
    return (isMirror ? name.replaceFirst("_mirror$", "") : name) + "_current";
  }
}
