package io.voltlake.sink.maintenance;

import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.parquet.FileNames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Chooses the files to merge. Files are in tiers by their number of rows, each {@code fanIn} times
 * the one below, and a tier is merged when it has that many files. So a row is rewritten once a
 * tier.
 */
record CompactionPlanner(long targetSize, int fanIn) {
  /** Above this many small files, a table with many busy partitions merges sooner. */
  private static final int MAX_SMALL_FILES = 80;

  private static final int URGENT_FAN_IN = 3;
  private static final int MAX_INPUTS = 1000;

  /** Above this many small files, merges no longer wait for a backlog. */
  private static final int MAX_SMALL_FILES_IN_BACKLOG = 200;

  /** A file comes from a backlog if it is younger than this, and its rows had waited longer. */
  private static final long BACKLOG_MILLIS = 3000;

  /** With smaller files, ingest waits for the store and not the CPU, so merges do not slow it. */
  private static final long BACKLOG_FILE_BYTES = 256 << 10;

  private static final long QUIET_MILLIS = Duration.ofMinutes(10).toMillis();

  /** A larger file of another engine's is large enough, and its owner may have sorted it. */
  private static final long MAX_FOREIGN_SIZE = 32 << 20;

  /** A footer has an entry for each column of each row group, and must fit in the heap. */
  private static final long MAX_BYTES_TIMES_COLUMNS = 1024L * (128 << 20);

  /** Bounds on the footer of a file of the target size, where it keeps its inputs' row groups. */
  private static final int MAX_ROW_GROUPS = 256;

  private static final int MAX_COLUMN_CHUNKS = 8192;

  /**
   * How many row groups a merge may keep as they are. With more, they are too small on average, and
   * the rows are encoded again into large ones. By default, 20 MB of inputs may have 40.
   */
  long rowGroupsWorthKeeping(List<DataFile> inputs, int columns) {
    return size(inputs) * Math.min(MAX_ROW_GROUPS, MAX_COLUMN_CHUNKS / columns) / targetSize;
  }

  /** The planner for a table of this many columns. A very wide table gets smaller files. */
  CompactionPlanner forColumns(int columns) {
    return new CompactionPlanner(Math.min(targetSize, MAX_BYTES_TIMES_COLUMNS / columns), fanIn);
  }

  /** The merges that are due under load. */
  List<List<DataFile>> due(Collection<DataFile> files, long nowMillis) {
    Collection<List<DataFile>> partitions = smallFilesByPartition(files);
    int threshold = surplus(partitions) > MAX_SMALL_FILES ? Math.min(fanIn, URGENT_FAN_IN) : fanIn;
    List<List<DataFile>> merges = new ArrayList<>();
    for (List<DataFile> partition : partitions) {
      if (partition.stream().allMatch(file -> file.createdMillis() < nowMillis - QUIET_MILLIS)) {
        merges.addAll(pack(withoutLargest(partition)));
      } else {
        for (List<DataFile> tier : groupBy(partition, this::tier)) {
          if (tier.size() >= threshold || size(tier) >= targetSize) {
            pack(tier).stream()
                .filter(merge -> merge.size() >= threshold || !isSmall(size(merge)))
                .forEach(merges::add);
          }
        }
      }
    }
    return merges;
  }

  /**
   * Whether merges should leave the processors to ingest: large files of old rows are arriving, so
   * a backlog is draining, and there is still room for more of them.
   */
  boolean yieldsToBacklog(Collection<DataFile> files, long nowMillis) {
    return files.stream()
            .max(Comparator.comparingLong(DataFile::createdMillis))
            .filter(newest -> isFromBacklog(newest, nowMillis))
            .isPresent()
        && surplus(smallFilesByPartition(files)) <= MAX_SMALL_FILES_IN_BACKLOG;
  }

  private static boolean isFromBacklog(DataFile file, long nowMillis) {
    return file.size() >= BACKLOG_FILE_BYTES
        && file.createdMillis() > nowMillis - BACKLOG_MILLIS
        && file.identities().latest() / 1000 < file.createdMillis() - BACKLOG_MILLIS;
  }

  /** The small files beyond the one that each partition needs. */
  private static int surplus(Collection<List<DataFile>> partitions) {
    return partitions.stream().mapToInt(partition -> partition.size() - 1).sum();
  }

  /** The merges that leave the fewest files. */
  List<List<DataFile>> all(Collection<DataFile> files) {
    return smallFilesByPartition(files).stream()
        .flatMap(partition -> pack(partition).stream())
        .toList();
  }

  static long size(List<DataFile> files) {
    return files.stream().mapToLong(DataFile::size).sum();
  }

  private boolean isSmall(long size) {
    return size < targetSize / 2;
  }

  private Collection<List<DataFile>> smallFilesByPartition(Collection<DataFile> files) {
    List<DataFile> small =
        files.stream().filter(file -> isSmall(file.size()) && isReadable(file)).toList();
    return groupBy(small, file -> Objects.requireNonNullElse(file.partitionValue(), ""));
  }

  private static boolean isReadable(DataFile file) {
    String key = file.key();
    return !isElsewhere(key)
        && (file.size() <= MAX_FOREIGN_SIZE || FileNames.createdMillis(key).isPresent());
  }

  static boolean isElsewhere(String key) {
    return key.startsWith("/")
        || key.startsWith("../")
        || key.contains(":/")
        || key.contains("/../");
  }

  private int tier(DataFile file) {
    int tier = 0;
    for (long rows = file.rows(); rows >= fanIn; rows /= fanIn) {
      tier++;
    }
    return tier;
  }

  /**
   * Leaves out files that dwarf the rest, so that one late row does not rewrite a whole partition.
   */
  private List<DataFile> withoutLargest(List<DataFile> partition) {
    List<DataFile> rest = new ArrayList<>(partition);
    rest.sort(Comparator.comparingLong(DataFile::rows));
    long rows = rest.stream().mapToLong(DataFile::rows).sum();
    while (!rest.isEmpty() && rest.get(rest.size() - 1).rows() > rows - rows / fanIn) {
      rows -= rest.remove(rest.size() - 1).rows();
    }
    return rest;
  }

  /** Cuts files, in export order, into merges of up to the target size. */
  private List<List<DataFile>> pack(List<DataFile> files) {
    List<List<DataFile>> merges = new ArrayList<>();
    long size = 0;
    for (DataFile file :
        files.stream()
            .sorted(Comparator.comparingLong(each -> each.identities().earliest()))
            .toList()) {
      if (merges.isEmpty()
          || size + file.size() > targetSize
          || merges.get(merges.size() - 1).size() == MAX_INPUTS) {
        merges.add(new ArrayList<>());
        size = 0;
      }
      merges.get(merges.size() - 1).add(file);
      size += file.size();
    }
    merges.removeIf(merge -> merge.size() < 2);
    return merges;
  }

  private static <K> Collection<List<DataFile>> groupBy(
      List<DataFile> files, Function<DataFile, K> key) {
    return files.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
        .values();
  }
}
