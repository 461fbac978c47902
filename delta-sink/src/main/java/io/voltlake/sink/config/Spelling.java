package io.voltlake.sink.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the word that a mistyped one was meant to be. */
public final class Spelling {
  /** Up to this many edits are a slip of the hand; more make another word. */
  private static final int SLIP = 2;

  private static final int LONGEST = 200;

  private Spelling() {}

  public static Optional<String> nearest(String word, Collection<String> known) {
    return known.stream().min(Comparator.comparingInt(candidate -> edits(word, candidate)));
  }

  /** The nearest word, if it is so near that this one must be a slip. */
  static Optional<String> slipOf(String word, Collection<String> known) {
    return nearest(word, known).filter(candidate -> edits(word, candidate) <= SLIP);
  }

  private static int edits(String typed, String known) {
    String from = typed.substring(0, Math.min(typed.length(), LONGEST)).toLowerCase(Locale.ROOT);
    String to = known.toLowerCase(Locale.ROOT);
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replaced, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[to.length()];
  }
}
