package io.voltlake.connector.row;

/** The types that a row can carry. VoltDB's geography types travel as VARCHAR, in WKT. */
public enum ColumnType {
  TINYINT(1, 1),
  SMALLINT(2, 2),
  INTEGER(3, 4),
  BIGINT(4, 8),
  FLOAT(5, 8),
  /** Sixteen bytes of big-endian two's complement, scaled by {@link #DECIMAL_SCALE}. */
  DECIMAL(6, 16),
  /** Microseconds since 1970, UTC. */
  TIMESTAMP(7, 8),
  /** UTF-8. */
  VARCHAR(8, 0),
  VARBINARY(9, 0),
  /** Days since 1970-01-01. */
  DATE(10, 4),
  /** Zero for false, and anything else for true. */
  BOOLEAN(11, 1);

  public static final int DECIMAL_PRECISION = 38;
  public static final int DECIMAL_SCALE = 12;

  private final int code;
  private final int width;

  ColumnType(int code, int width) {
    this.code = code;
    this.width = width;
  }

  /** The type's number on the wire, which never changes. */
  public int code() {
    return code;
  }

  /** Bytes per value, or 0 if that varies. */
  public int width() {
    return width;
  }

  public boolean isInteger() {
    return this == TINYINT || this == SMALLINT || this == INTEGER || this == BIGINT;
  }

  public static ColumnType ofCode(int code) {
    for (ColumnType type : values()) {
      if (type.code == code) {
        return type;
      }
    }
    throw new IllegalArgumentException("unknown column type " + code);
  }
}
