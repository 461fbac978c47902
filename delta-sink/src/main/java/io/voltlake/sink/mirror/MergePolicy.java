package io.voltlake.sink.mirror;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Chooses the files of a mirror to write again. Each round adds a file whose keys may lie anywhere,
 * and with deletion vectors leaves the old rows where they are. Left alone, both would slow every
 * reader and every later round.
 */
final class MergePolicy {
  /** Small files are merged when this many are of about the same size. */
  private static final int TIER_FILES = 4;

  /** The share of marked rows, and the files that one key may be in, that call for a full merge. */
  private static final double MOST_MARKED = 0.2;

  private static final int MOST_OVERLAP = 32;

  private MergePolicy() {}

  /** The files that are cheap enough to rewrite as part of a round. */
  static List<MirrorFile> withRound(List<MirrorFile> files) {
    List<MirrorFile> chosen =
        new ArrayList<>(files.stream().filter(MirrorFile::isMostlyMarked).toList());
    files.stream()
        .filter(file -> file.isSmall() && !file.isMostlyMarked())
        .collect(Collectors.groupingBy(MergePolicy::tier, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .filter(tier -> tier.size() >= TIER_FILES)
        .forEach(chosen::addAll);
    return chosen;
  }

  /** Sizes in one tier differ less than fourfold, so a row is merged only a few times. */
  private static int tier(MirrorFile file) {
    return Integer.numberOfLeadingZeros(file.liveRows()) / 2;
  }

  /** The files that have marks or overlap another, if it is time to merge them; else none. */
  static List<MirrorFile> fullMerge(List<MirrorFile> files) {
    List<MirrorFile> byKey = new ArrayList<>(files);
    byKey.sort(MirrorFile.BY_FIRST_KEY);
    Map<String, MirrorFile> untidy = new LinkedHashMap<>();
    List<MirrorFile> open = new ArrayList<>();
    int deepest = 0;
    long rows = 0;
    long live = 0;
    for (MirrorFile file : byKey) {
      open.removeIf(
          earlier -> Arrays.compareUnsigned(earlier.keys().lastKey(), file.keys().firstKey()) < 0);
      open.add(file);
      if (open.size() > 1 || !file.marked().isEmpty()) {
        open.forEach(each -> untidy.put(each.file().key(), each));
      }
      deepest = Math.max(deepest, open.size());
      rows += file.keys().rows();
      live += file.liveRows();
    }
    return deepest > MOST_OVERLAP || rows - live > MOST_MARKED * rows
        ? List.copyOf(untidy.values())
        : List.of();
  }
}
