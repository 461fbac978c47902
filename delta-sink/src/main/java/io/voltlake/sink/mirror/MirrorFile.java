package io.voltlake.sink.mirror;

import io.voltlake.sink.commit.DataFile;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;

/**
 * A live file of a mirror.
 *
 * @param marked the rows that are no longer in the mirror, as in the file's deletion vector
 */
record MirrorFile(DataFile file, KeyIndex keys, BitSet marked) {
  /** Files end at either limit. They are small so that rewriting one is quick. */
  static final int MAX_ROWS = 1 << 18;

  static final long MAX_BYTES = 32 << 20;

  static final Comparator<MirrorFile> BY_FIRST_KEY =
      Comparator.comparing(file -> file.keys().firstKey(), Arrays::compareUnsigned);

  int liveRows() {
    return keys.rows() - marked.cardinality();
  }

  boolean isSmall() {
    return liveRows() < MAX_ROWS / 4 && file.size() < MAX_BYTES / 8;
  }

  boolean isMostlyMarked() {
    return 2L * liveRows() <= keys.rows();
  }

  /** The same file, with marks that may be changed. */
  MirrorFile copy() {
    return new MirrorFile(file, keys, (BitSet) marked.clone());
  }
}
