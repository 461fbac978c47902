package io.voltlake.sink.mirror;

import java.util.stream.Stream;

/** Why a mirror may differ from its table. The codes are stored, and never change. */
enum Doubt {
  NONE(0, ""),
  NEW(1, "the rows that the table already had are not loaded yet"),
  GAP(2, "rows that VoltDB exported never arrived"),
  RECOVERY(3, "the database was recovered or restored, or used sequence numbers again"),
  RESIZE(4, "the table's partitions changed"),
  COLUMNS(5, "the table's columns or key changed"),
  FOREIGN(6, "another engine changed the mirror"),
  EXPIRED(7, "changes expired before the mirror had applied them"),
  UNFIT(8, "its table was dropped, or changed so that it could not be mirrored");

  private final long code;
  private final String cause;

  Doubt(long code, String cause) {
    this.code = code;
    this.cause = cause;
  }

  static Doubt of(long code) {
    return Stream.of(values()).filter(doubt -> doubt.code == code).findAny().orElse(FOREIGN);
  }

  long code() {
    return code;
  }

  String cause() {
    return cause;
  }
}
