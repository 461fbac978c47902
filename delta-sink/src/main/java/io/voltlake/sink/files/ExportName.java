package io.voltlake.sink.files;

import java.util.Locale;

/**
 * What a file's name says about it.
 *
 * @param generation names the version of the database's schema, together with the nonce
 * @param periodMillis when the exporter began the file, or {@link #NO_PERIOD}
 * @param host the node's id under {@code uniquenames}, or ""
 * @param batched whether it is named as in a period folder
 */
record ExportName(
    String stream,
    String nonce,
    String generation,
    long periodMillis,
    String host,
    boolean batched) {
  static final long NO_PERIOD = Long.MIN_VALUE;

  static ExportName ofStream(String stream) {
    return new ExportName(stream.toLowerCase(Locale.ROOT), "", "", NO_PERIOD, "", false);
  }

  /** Shared by the files that one -schema.json can describe. */
  String schemaKey() {
    return nonce + "/" + generation + "/" + stream;
  }

  /** Shared by the files that one exporter writes one after another. */
  String series() {
    return nonce + "/" + host + "/" + stream;
  }
}
