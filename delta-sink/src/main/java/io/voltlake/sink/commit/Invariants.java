package io.voltlake.sink.commit;

import java.util.List;
import java.util.Objects;

/**
 * What must be true of every commit, whoever planned it. A breach is a bug of ours, and a commit
 * cannot be taken back, so these checks are always on and run before anything is published.
 */
final class Invariants {
  private static final List<String> RISING_SLOTS =
      List.of(
          Slots.EPOCH, Slots.VACUUM, Slots.RETRACTED, Slots.ERASED, Slots.EXPIRED, Slots.COMPLETE);

  private Invariants() {}

  static void require(boolean holds, String invariant) {
    if (!holds) {
      throw new IllegalStateException(
          "a bug in Voltlake was caught before it could commit. Please report that this did not hold: "
              + invariant);
    }
  }

  /** Checks a change against the version that it is to follow. */
  static void check(Change change, TableState state) {
    require(change.slots().containsKey(Slots.EPOCH), "every commit states its epoch");
    for (String slot : RISING_SLOTS) {
      long before = state.slots().getOrDefault(slot, Long.MIN_VALUE);
      require(change.slots().getOrDefault(slot, before) >= before, slot + " never falls");
    }
    require(
        change.definition().format() >= state.definition().format(),
        "the stored format never falls");
    require(
        change.removed().stream().allMatch(file -> isLive(file, state)),
        "only live files are removed");
    change
        .marked()
        .forEach(
            (path, vector) -> {
              require(
                  vector.cardinality() <= rowsAfter(change, state, path),
                  "a vector marks only rows of a file that is live afterwards");
              require(
                  vector.createdMillis().orElse(Long.MAX_VALUE) >= state.vacuumHorizon(),
                  "no vector is added that vacuum may have deleted");
            });
    require(
        change.added().stream().allMatch(file -> file.createdMillis() >= state.vacuumHorizon()),
        "no file is added that vacuum may have deleted");
    require(
        change.purpose() != Change.Purpose.APPEND || change.removed().isEmpty(),
        "an append removes nothing");
    if (change.purpose() == Change.Purpose.COMPACT
        || change.purpose() == Change.Purpose.MIGRATE
        || change.purpose() == Change.Purpose.HASH) {
      require(keepsRowCount(change), "compaction and migration keep every row");
    }
  }

  /** The rows of the file with this path, or -1 if it is not live after the change. */
  private static long rowsAfter(Change change, TableState state, String path) {
    DataFile live = state.files().get(DataFile.keyOf(path));
    return change.added().stream()
        .filter(file -> file.path().equals(path))
        .mapToLong(NewFile::rows)
        .findAny()
        .orElse(live == null || change.removed().contains(live) ? -1 : live.rows());
  }

  /** A file whose vector has changed since it was read is, to Delta, another file. */
  private static boolean isLive(DataFile file, TableState state) {
    DataFile live = state.files().get(file.key());
    return live != null && Objects.equals(live.deletionVector(), file.deletionVector());
  }

  /** Another engine's file may have no statistics, and then counts as 0 rows. */
  private static boolean keepsRowCount(Change change) {
    long removed = change.removed().stream().mapToLong(DataFile::rows).sum();
    long added = change.added().stream().mapToLong(NewFile::rows).sum();
    return added == removed
        || (added > removed && change.removed().stream().anyMatch(file -> file.rows() == 0));
  }
}
