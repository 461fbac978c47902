package io.voltlake.check.audit;

import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.LiveFile;
import io.voltlake.check.table.StorageUnavailableException;
import io.voltlake.check.table.TableRow;
import io.voltlake.check.table.TableScan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Reads every byte and every value of every live file, and passes the rows on. */
final class FileCheck {
  private final DeltaTable table;
  private final AuditReport report;
  private final Map<String, Runnable> absent = new LinkedHashMap<>();
  private final List<String> columns;
  private final List<LiveFile> files = new ArrayList<>();
  private long rows;

  FileCheck(DeltaTable table, List<String> chosen, AuditReport report) {
    this.table = table;
    this.report = report;
    columns = new ArrayList<>(chosen);
    table.columns().stream().filter(name -> !chosen.contains(name)).forEach(columns::add);
  }

  /** The columns that the visitor sees: the chosen ones, then all others. */
  List<String> columns() {
    return columns;
  }

  void check(Consumer<TableRow> visitor, Progress progress) throws StorageUnavailableException {
    report.set("version", table.version());
    read(visitor, progress);
    report.set("files", files.size());
    report.set("rows", rows);
  }

  /** Reports faults but sets no figure, since a side table's figures are not the report's. */
  void read(Consumer<TableRow> visitor, Progress progress) throws StorageUnavailableException {
    TableScan scan = table.select(columns);
    files.addAll(table.files());
    // Small files first, because compaction may soon replace them.
    files.sort(Comparator.comparingLong(LiveFile::size));
    for (int done = 0; done < files.size(); done++) {
      String position = done + " of " + files.size() + " files, ";
      Runnable tell = () -> progress.at("Reading the table", () -> position + rows + " rows");
      tell.run();
      check(
          files.get(done),
          scan,
          row -> {
            visitor.accept(row);
            if (++rows % 65_536 == 0) {
              tell.run();
            }
          });
    }
    reportAbsentFiles();
  }

  private void check(LiveFile file, TableScan scan, Consumer<TableRow> visitor)
      throws StorageUnavailableException {
    try {
      table.verify(file);
      long found = scan.read(file, visitor);
      if (found != file.rows().orElse(found)) {
        throw new IOException("it has " + found + " rows, and the log says " + file.rows().get());
      }
    } catch (IOException | RuntimeException e) {
      Failures.rethrowUnlessAboutTable(e);
      long affected = file.rows().orElse(1L);
      if (Failures.isAbsence(e)) {
        absent.put(file.path(), () -> report.add(Fault.MISSING_FILE, affected, file::path));
        if (absent.size() == 1) {
          requireStillLive();
        }
      } else {
        report.add(Fault.DAMAGED_FILE, affected, () -> file + ": " + Failures.reason(e));
      }
    }
  }

  private void reportAbsentFiles() {
    if (!absent.isEmpty()) {
      requireStillLive();
      absent.values().forEach(Runnable::run);
    }
  }

  /** An absent file is missing only if the newest version still needs it. */
  private void requireStillLive() {
    Set<String> replaced = new HashSet<>(absent.keySet());
    table.location().latest().files().forEach(file -> replaced.remove(file.path()));
    if (!replaced.isEmpty()) {
      throw new OutdatedException(replaced.iterator().next());
    }
  }
}
