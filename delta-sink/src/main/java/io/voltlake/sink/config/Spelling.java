package io.voltlake.sink.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the word that a mistyped one was meant to be. */
public final class Spelling {
  /** A word within this many edits of a known one counts as a typo of it. */
  private static final int TYPO_EDITS = 2;

  private static final int LONGEST = 200;

  private Spelling() {}

  public static Optional<String> nearest(String word, Collection<String> known) {
    return known.stream().min(Comparator.comparingInt(candidate -> edits(word, candidate)));
  }

  /** The nearest word, if it is so near that this one must be a typo. */
  public static Optional<String> typoOf(String word, Collection<String> known) {
    return nearest(word, known).filter(candidate -> edits(word, candidate) <= TYPO_EDITS);
  }

  private static int edits(String typed, String known) {
    String from = typed.substring(0, Math.min(typed.length(), LONGEST)).toLowerCase(Locale.ROOT);
    return LevenshteinDistance.getDefaultInstance().apply(from, known.toLowerCase(Locale.ROOT));
  }
}
