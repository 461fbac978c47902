package io.voltlake.sink.files;

import java.time.Duration;

/**
 * Proof that all files of a folder were loaded, which lets scans pass over it. Each of its streams
 * keeps a copy, and it holds only while all do: a table that is made afresh is filled again.
 *
 * @param stamp the folder's {@link Folder#changeStamp} before it was listed
 */
record Seal(long stamp, long listedMillis, int streams) {
  static final Seal NONE = new Seal(0, 0, 0);

  /** Spreads the rechecks of folders that were sealed together over the second half of the time. */
  boolean holds(long currentStamp, long nowMillis, Duration recheck, long folderId) {
    long half = recheck.toMillis() / 2;
    long age = nowMillis - listedMillis;
    return streams > 0
        && stamp == currentStamp
        && age >= 0
        && age < half + Math.floorMod(folderId, half + 1);
  }
}
