package io.voltlake.sink.files.finished;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One table's record of the files that it holds. It is a short chain of immutable segments beside
 * the table, whose newest is named by a progress value and so is committed with the rows. A segment
 * is merged into the one before when it reaches half its size. Whatever is lost here is only read
 * again.
 */
public final class FinishedFiles {
  public static final String PROGRESS = "import.record";

  private static final Logger LOG = LoggerFactory.getLogger(FinishedFiles.class);
  private static final String DIRECTORY = "_voltlake/import";
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
  private static final long RETENTION_MILLIS = 30 * DAY_MILLIS;

  private final ObjectStore table;
  private final List<Long> ids = new ArrayList<>();
  private final List<Segment> segments = new ArrayList<>();
  private final List<Long> replaced = new ArrayList<>();
  private final Map<Long, Segment.Entry> listed = new HashMap<>();
  private final Map<Long, LongStream.Builder> added = new HashMap<>();
  private final Map<Long, LoadedFolder> markers = new HashMap<>();
  private boolean swept;

  public FinishedFiles(ObjectStore table, @Nullable Long head) throws IOException {
    this.table = table;
    Optional<Segment.Stored> newest = head == null ? Optional.empty() : read(head);
    if (head != null && newest.isPresent()) {
      for (long id : newest.get().older()) {
        read(id).ifPresent(older -> append(id, older.segment()));
      }
      append(head, newest.get().segment());
    }
  }

  public boolean contains(long folder, long file) {
    for (int index = segments.size() - 1; index >= 0; index--) {
      Segment.Entry entry = segments.get(index).folders().get(folder);
      if (entry != null && Arrays.binarySearch(entry.files(), file) >= 0) {
        return true;
      }
    }
    return false;
  }

  public LoadedFolder markerOf(long folder) {
    return entriesOf(folder)
        .reduce((older, newer) -> newer)
        .map(Segment.Entry::marker)
        .orElse(LoadedFolder.NONE);
  }

  public void add(long folder, long file) {
    added.computeIfAbsent(folder, any -> LongStream.builder()).add(file);
  }

  public void markLoaded(long folder, LoadedFolder marker) {
    if (!marker.equals(markerOf(folder))) {
      markers.put(folder, marker);
    }
  }

  /** Notes which files a folder has now. Files that are gone are forgotten once they are many. */
  public void sawOnly(long folder, long[] files, long nowMillis) {
    long recorded = entriesOf(folder).mapToLong(entry -> entry.files().length).sum();
    long seen = entriesOf(folder).mapToLong(Segment.Entry::seenMillis).max().orElse(nowMillis);
    if (recorded > 2L * files.length + 100) {
      long[] kept = Arrays.stream(files).filter(file -> contains(folder, file)).sorted().toArray();
      listed.put(folder, new Segment.Entry(kept, true, LoadedFolder.NONE, nowMillis));
    } else if (seen < nowMillis - DAY_MILLIS) {
      added.computeIfAbsent(folder, any -> LongStream.builder());
    }
  }

  public boolean hasChanges() {
    return !added.isEmpty() || !markers.isEmpty() || !listed.isEmpty();
  }

  /**
   * Writes the changes, and returns the progress value that makes them count. If that is not
   * committed, this object must be dropped.
   *
   * @param forgetting whether folders that no scan has seen for 30 days may be left out
   */
  public long save(long nowMillis, boolean forgetting) throws IOException {
    Segment segment = takeChanges(nowMillis);
    while (!segments.isEmpty() && 2 * segment.weight() >= segments.get(ids.size() - 1).weight()) {
      int last = ids.size() - 1;
      long horizon = forgetting && last == 0 ? nowMillis - RETENTION_MILLIS : Long.MIN_VALUE;
      segment = segment.over(segments.remove(last), horizon);
      replaced.add(ids.remove(last));
    }
    long id = nowMillis << 20 | ThreadLocalRandom.current().nextInt(1 << 20);
    try (ObjectStore.Upload upload = table.upload(DIRECTORY + "/" + id)) {
      segment.write(ids, upload);
      upload.finish();
    }
    append(id, segment);
    return id;
  }

  /** Deletes what the last {@link #save} wrote, for a commit that was refused outright. */
  public void discard(long id) throws IOException {
    table.delete(DIRECTORY + "/" + id);
  }

  /**
   * After a commit, deletes the segments that it replaced. The first call also deletes those that
   * killed imports left behind, if they are over a day old.
   */
  public void cleanUp(long nowMillis) {
    try {
      List<String> unused = new ArrayList<>(replaced.stream().map(String::valueOf).toList());
      replaced.clear();
      if (!swept) {
        swept = true;
        List<String> used = ids.stream().map(String::valueOf).toList();
        table.list(
            DIRECTORY,
            "",
            file -> {
              if (!used.contains(file.name()) && file.modifiedMillis() < nowMillis - DAY_MILLIS) {
                unused.add(file.name());
              }
            });
      }
      for (String name : unused) {
        table.delete(DIRECTORY + "/" + name);
      }
    } catch (IOException e) {
      LOG.warn("An old record of finished files stays for now: {}", e.getMessage());
    }
  }

  private Segment takeChanges(long nowMillis) {
    Map<Long, Segment.Entry> changes = new HashMap<>(listed);
    markers.keySet().forEach(folder -> added.computeIfAbsent(folder, any -> LongStream.builder()));
    added.forEach(
        (folder, files) -> {
          LoadedFolder marker = markers.getOrDefault(folder, LoadedFolder.NONE);
          changes.merge(
              folder,
              new Segment.Entry(files.build().sorted().toArray(), false, marker, nowMillis),
              (older, newer) -> newer.after(older));
        });
    listed.clear();
    added.clear();
    markers.clear();
    return new Segment(changes);
  }

  /** A folder's entries, oldest first, starting at the newest that is complete. */
  private Stream<Segment.Entry> entriesOf(long folder) {
    List<Segment.Entry> entries = new ArrayList<>();
    for (Segment segment : segments) {
      Segment.Entry entry = segment.folders().get(folder);
      if (entry != null) {
        if (entry.complete()) {
          entries.clear();
        }
        entries.add(entry);
      }
    }
    return entries.stream();
  }

  private void append(long id, Segment segment) {
    ids.add(id);
    segments.add(segment);
  }

  private Optional<Segment.Stored> read(long id) throws IOException {
    Optional<Segment.Stored> stored = table.read(DIRECTORY + "/" + id).flatMap(Segment::read);
    if (stored.isEmpty()) {
      LOG.warn(
          "{} is missing or damaged, so the files that it listed are read again.",
          table.uri(DIRECTORY + "/" + id));
    }
    return stored;
  }
}
