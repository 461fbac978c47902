package io.voltlake.sink.files;

import java.util.List;

/** What a file's extension says that it is. */
enum FileKind {
  CSV(".csv", ".csv.gz"),
  TSV(".tsv", ".tsv.gz"),
  /** Read as rows only if the rest of its name is one of the exporter's. */
  TEXT(".txt", ".txt.gz", ".gz"),
  SCHEMA("-schema.json", "-schema.json.gz"),
  /** May hold rows, in a form that cannot be read. */
  PACKED(".zip", ".bz2", ".xz", ".zst", ".7z", ".tar", ".tgz", ".tar.gz", ".xlsx", ".xls", ".ods"),
  OTHER;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> endings;

  FileKind(String... endings) {
    this.endings = List.of(endings);
  }

  static FileKind of(String name) {
    FileKind best = OTHER;
    for (FileKind kind : values()) {
      best = kind.endingOf(name) > best.endingOf(name) ? kind : best;
    }
    return best;
  }

  String stemOf(String name) {
    return name.substring(0, name.length() - endingOf(name));
  }

  private int endingOf(String name) {
    for (String ending : endings) {
      if (name.regionMatches(true, name.length() - ending.length(), ending, 0, ending.length())) {
        return ending.length();
      }
    }
    return 0;
  }
}
