package io.voltlake.sink.commit;

import java.util.List;

/**
 * What must be true of every commit, whoever planned it. A breach is a bug of ours, and a commit
 * cannot be taken back, so these checks are always on and run before anything is published.
 */
final class Invariants {
  private static final List<String> RISING_SLOTS =
      List.of(Slots.EPOCH, Slots.VACUUM, Slots.RETRACTED, Slots.COMPLETE);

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
        change.removed().stream().allMatch(file -> state.files().containsKey(file.key())),
        "only live files are removed");
    require(
        change.added().stream().allMatch(file -> file.createdMillis() >= state.vacuumHorizon()),
        "no file is added that vacuum may have deleted");
    require(
        change.purpose() != Change.Purpose.APPEND || change.removed().isEmpty(),
        "an append removes nothing");
    if (change.purpose() == Change.Purpose.COMPACT || change.purpose() == Change.Purpose.MIGRATE) {
      require(keepsRowCount(change), "compaction and migration keep every row");
    }
  }

  /** Another engine's file may have no statistics, and then counts as 0 rows. */
  private static boolean keepsRowCount(Change change) {
    long removed = change.removed().stream().mapToLong(DataFile::rows).sum();
    long added = change.added().stream().mapToLong(NewFile::rows).sum();
    return added == removed
        || (added > removed && change.removed().stream().anyMatch(file -> file.rows() == 0));
  }
}
