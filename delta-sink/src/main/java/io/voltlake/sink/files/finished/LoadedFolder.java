package io.voltlake.sink.files.finished;

import java.time.Duration;

/**
 * Marks a folder whose files are all loaded, so that scans can skip it. The table of each stream in
 * the folder keeps a copy, and the marker counts only while all of them do. So a table that is
 * deleted and made again is filled again.
 *
 * @param stamp the folder's change time before it was listed
 * @param streams how many streams have files in it
 */
public record LoadedFolder(long stamp, long listedMillis, int streams) {
  public static final LoadedFolder NONE = new LoadedFolder(0, 0, 0);

  /** Spreads the rechecks of folders that were loaded together over the second half of the time. */
  public boolean holds(long currentStamp, long nowMillis, Duration recheck, long folderId) {
    long half = recheck.toMillis() / 2;
    long age = nowMillis - listedMillis;
    return streams > 0
        && stamp == currentStamp
        && age >= 0
        && age < half + Math.floorMod(folderId, half + 1);
  }
}
