package io.voltlake.check.table;

import io.delta.kernel.Scan;
import io.delta.kernel.ScanBuilder;
import io.delta.kernel.Snapshot;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Expression;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.ScanImpl;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Chosen columns of one version of a table, a file at a time. */
public final class TableScan {
  private final Engine engine;
  private final List<String> columns;
  private final @Nullable Predicate filter;
  private final ScanImpl scan;
  private final Row state;
  private final StructType physicalSchema;

  TableScan(Engine engine, Snapshot snapshot, List<String> columns, @Nullable Predicate filter) {
    this.engine = engine;
    this.columns = List.copyOf(columns);
    this.filter = filter;
    Set<String> needed = new LinkedHashSet<>(columns);
    ScanBuilder builder = snapshot.getScanBuilder();
    if (filter != null) {
      collectColumns(filter, needed);
      builder = builder.withFilter(filter);
    }
    scan = (ScanImpl) builder.withReadSchema(project(snapshot, needed)).build();
    state = scan.getScanState(engine);
    physicalSchema = ScanStateRow.getPhysicalDataReadSchema(state);
  }

  /** Visits the live files that Kernel's data skipping does not rule out. */
  public void forEachFile(Consumer<LiveFile> visitor) {
    try (CloseableIterator<FilteredColumnarBatch> batches = scan.getScanFiles(engine, true)) {
      while (batches.hasNext()) {
        try (CloseableIterator<Row> files = batches.next().getRows()) {
          files.forEachRemaining(file -> visitor.accept(new LiveFile(file)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void forEachRow(Consumer<TableRow> visitor) {
    forEachFile(file -> read(file, visitor));
  }

  /** Visits the file's rows that pass the filter, and returns how many it holds in all. */
  public long read(LiveFile file, Consumer<TableRow> visitor) {
    long rows = 0;
    try (CloseableIterator<ColumnarBatch> physical =
            engine
                .getParquetHandler()
                .readParquetFiles(
                    Utils.singletonCloseableIterator(file.status()),
                    physicalSchema,
                    Optional.empty())
                .map(FileReadResult::getData);
        CloseableIterator<FilteredColumnarBatch> batches =
            Scan.transformPhysicalData(engine, state, file.scanFile(), physical)) {
      while (batches.hasNext()) {
        FilteredColumnarBatch batch = batches.next();
        visit(batch, visitor);
        rows += batch.getData().getSize();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  private void visit(FilteredColumnarBatch batch, Consumer<TableRow> visitor) {
    ColumnarBatch data = batch.getData();
    ColumnVector selected =
        filter == null
            ? batch.getSelectionVector().orElse(null)
            : engine
                .getExpressionHandler()
                .getPredicateEvaluator(data.getSchema(), filter)
                .eval(data, batch.getSelectionVector());
    TableRow row = new TableRow(columns, data);
    for (int index = 0; index < data.getSize(); index++) {
      if (selected == null || (!selected.isNullAt(index) && selected.getBoolean(index))) {
        row.moveTo(index);
        visitor.accept(row);
      }
    }
  }

  private static void collectColumns(Expression expression, Set<String> names) {
    if (expression instanceof Column column) {
      names.add(column.getNames()[0]);
    }
    expression.getChildren().forEach(child -> collectColumns(child, names));
  }

  private static StructType project(Snapshot snapshot, Set<String> names) {
    StructType schema = snapshot.getSchema();
    for (String name : names) {
      if (schema.indexOf(name) < 0) {
        throw new IllegalArgumentException(
            "%s has no column %s. It has %s."
                .formatted(snapshot.getPath(), name, String.join(", ", schema.fieldNames())));
      }
    }
    return new StructType(names.stream().map(schema::get).toList());
  }
}
