package io.voltlake.connector.row;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A column's name, in lower case, and its type. */
public final class Column {
  private final String name;
  private final ColumnType type;

  public Column(String name, ColumnType type) {
    if (name.isEmpty()) {
      throw new IllegalArgumentException("a column has no name");
    }
    this.name = name.toLowerCase(Locale.ROOT);
    this.type = type;
  }

  public String name() {
    return name;
  }

  public ColumnType type() {
    return type;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column
        && name.equals(((Column) other).name)
        && type == ((Column) other).type;
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + type.code();
  }

  @Override
  public String toString() {
    return name + " " + type;
  }
}
