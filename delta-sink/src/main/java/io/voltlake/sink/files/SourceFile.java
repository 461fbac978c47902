package io.voltlake.sink.files;

import io.voltlake.sink.files.csv.FileParser;
import io.voltlake.sink.text.RowDecoder;
import java.util.Comparator;

/** A file that waits to be loaded. Hundreds of thousands are held at once, so it stays small. */
record SourceFile(
    Listing listing,
    String name,
    String stream,
    long size,
    long fingerprint,
    long periodMillis,
    boolean active) {
  /** The order of export, as far as names tell it; the sink is fastest when rows come in it. */
  static final Comparator<SourceFile> EXPORT_ORDER =
      Comparator.comparingLong(SourceFile::periodMillis)
          .thenComparing(file -> file.listing().folder().path())
          .thenComparingInt(file -> file.name().length())
          .thenComparing(SourceFile::name);

  /** Opens it; {@code head} is its start, if that was fetched already. */
  FileParser.Input open(byte[] head) {
    return new FileParser.Input(
        listing.folder().open(name, size, head),
        size,
        FileKind.of(name) == FileKind.TSV,
        periodMillis != ExportName.NO_PERIOD,
        active,
        periodMillis == ExportName.NO_PERIOD ? RowDecoder.NO_TIME : periodMillis * 1000);
  }

  String uri() {
    return listing.folder().uri(name);
  }
}
