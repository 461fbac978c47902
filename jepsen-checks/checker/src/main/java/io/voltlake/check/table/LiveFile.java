package io.voltlake.check.table;

import io.delta.kernel.data.Row;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.utils.FileStatus;
import java.net.URI;
import java.util.Map;
import java.util.Optional;

/** A data file of one version of a table, as the log describes it. */
public final class LiveFile {
  private final Row scanFile;
  private final AddFile add;

  LiveFile(Row scanFile) {
    this.scanFile = scanFile;
    this.add = new AddFile(scanFile.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
  }

  /** The path within the table, percent-decoded. */
  public String path() {
    return URI.create(add.getPath()).getPath();
  }

  public long size() {
    return add.getSize();
  }

  /** The row count of the file's statistics. */
  public Optional<Long> rows() {
    return add.getNumRecords();
  }

  /** The file's statistics, as JSON. */
  public Optional<String> statistics() {
    return add.getStatsJson();
  }

  public Map<String, String> partitionValues() {
    return InternalScanFileUtils.getPartitionValues(scanFile);
  }

  Row scanFile() {
    return scanFile;
  }

  FileStatus status() {
    return InternalScanFileUtils.getAddFileStatus(scanFile);
  }

  @Override
  public String toString() {
    return path();
  }
}
