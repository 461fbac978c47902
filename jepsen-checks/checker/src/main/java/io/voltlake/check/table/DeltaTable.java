package io.voltlake.check.table;

import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** One version of a Delta table. It does not change; open the table again to see later commits. */
public final class DeltaTable {
  private final TableLocation location;
  private final SnapshotImpl snapshot;

  DeltaTable(TableLocation location, SnapshotImpl snapshot) {
    this.location = location;
    this.snapshot = snapshot;
  }

  public static DeltaTable open(Path directory) {
    return TableLocation.of(directory).latest();
  }

  public static DeltaTable open(String uri, S3Access s3) {
    return TableLocation.of(uri, s3).latest();
  }

  /** All rows, or none before the table's first commit: made for waiting on. */
  public static List<Map<String, Object>> rowsOf(Path directory) {
    return TableLocation.of(directory).find().map(DeltaTable::rows).orElse(List.of());
  }

  public TableLocation location() {
    return location;
  }

  /** Delta's id of the table, which tells it from another at the same place. */
  public String id() {
    return snapshot.getMetadata().getId();
  }

  public long version() {
    return snapshot.getVersion();
  }

  /** The least reader and writer versions, in that order. */
  public List<Integer> protocol() {
    return List.of(
        snapshot.getProtocol().getMinReaderVersion(), snapshot.getProtocol().getMinWriterVersion());
  }

  public Map<String, String> properties() {
    return snapshot.getTableProperties();
  }

  public StructType schema() {
    return snapshot.getSchema();
  }

  public List<String> columns() {
    return schema().fieldNames();
  }

  public List<String> partitionColumns() {
    return snapshot.getPartitionColumnNames();
  }

  /** The version of the newest {@code txn} action with this id. */
  public Optional<Long> txn(String appId) {
    return snapshot.getLatestTransactionVersion(location.engine(), appId);
  }

  public List<LiveFile> files() {
    List<LiveFile> files = new ArrayList<>();
    select(columns()).forEachFile(files::add);
    return files;
  }

  public TableScan select(List<String> columns) {
    return new TableScan(location.engine(), snapshot, columns, null);
  }

  /** The filter skips files by their statistics and partition, and then applies to each row. */
  public TableScan select(List<String> columns, Predicate filter) {
    return new TableScan(location.engine(), snapshot, columns, filter);
  }

  /** Streams the chosen columns of every row, in no set order. */
  public void scan(List<String> columns, Consumer<TableRow> visitor) {
    select(columns).forEachRow(visitor);
  }

  /** Every row, in no set order, with the values of {@link TableRow#get}. */
  public List<Map<String, Object>> rows() {
    return collect(select(columns()));
  }

  public List<Map<String, Object>> rows(Predicate filter) {
    return collect(select(columns(), filter));
  }

  /** Every value of a column of whole numbers, in ascending order. */
  public List<Long> longs(String column) {
    List<Long> values = new ArrayList<>();
    scan(List.of(column), row -> values.add(row.getLong(0)));
    Collections.sort(values);
    return values;
  }

  /** Counts rows by reading them, not from statistics. */
  public long count() {
    AtomicLong rows = new AtomicLong();
    scan(columns().subList(0, 1), row -> rows.incrementAndGet());
    return rows.get();
  }

  /** Throws unless the file has the size that the log gives and its page checksums hold. */
  public void verify(LiveFile file) throws IOException {
    PageChecksums.verify(location.storage(), file.status());
  }

  private static List<Map<String, Object>> collect(TableScan scan) {
    List<Map<String, Object>> rows = new ArrayList<>();
    scan.forEachRow(row -> rows.add(row.toMap()));
    return rows;
  }
}
