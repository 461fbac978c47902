package io.voltlake.sink.cli;

import io.voltlake.sink.columns.ColumnLists;
import io.voltlake.sink.columns.ColumnRules;
import io.voltlake.sink.columns.ColumnSettings;
import io.voltlake.sink.columns.HashRecord;
import io.voltlake.sink.columns.Hasher;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.TableStatus;
import io.voltlake.sink.text.Ddl;
import io.voltlake.sink.text.Relation;
import io.voltlake.sink.text.SchemaHistory;
import io.voltlake.sink.volt.VoltDatabase;
import io.voltlake.sink.volt.VoltSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The part of {@code validate} that compares the lists of columns with the lake and with VoltDB.
 */
final class ColumnValidation {
  private ColumnValidation() {}

  /** Throws what is wrong, and returns a warning for each table that holds values in clear. */
  static List<String> check(Settings settings, Lake lake) throws IOException {
    List<String> warnings = new ArrayList<>();
    if (!ColumnSettings.hidesValues(settings)
        && settings.streams().stream()
            .map(settings::forStream)
            .noneMatch(ColumnSettings::hidesValues)) {
      return warnings;
    }
    List<String> problems = new ArrayList<>();
    List<Relation> known = new ArrayList<>();
    for (TableStatus table : lake.statuses(unreadable -> {})) {
      if (table.kind() == TableId.Kind.STREAM) {
        HashRecord record = new HashRecord(table.properties());
        Hasher.of(settings)
            .flatMap(record::whyNot)
            .ifPresent(reason -> problems.add(table.location() + ": " + reason));
        Set<String> clear = record.inClear(table.schema(), settings.forStream(table.stream()));
        if (!clear.isEmpty()) {
          warnings.add(table.stream() + ": " + HashRecord.remainsInClear(table.stream(), clear));
        }
        known.add(ColumnRules.everSeen(table.stream(), table.schema(), table.properties()));
      }
    }
    if (!problems.isEmpty()) {
      throw new SettingsException(String.join("\n", problems));
    }
    known.addAll(SchemaHistory.load(settings).relations());
    if (VoltSettings.isConnected(settings)) {
      try (VoltDatabase volt = new VoltDatabase(settings)) {
        volt.catalog().ddl().map(Ddl::parse).ifPresent(ddl -> known.addAll(ddl.relations()));
      }
      ColumnLists.check(settings, known);
      return warnings;
    }
    try {
      ColumnLists.check(settings, known);
    } catch (SettingsException unmatched) {
      warnings.addAll(
          unmatched.problems()); // A table alone does not show all of its stream's columns.
    }
    return warnings;
  }
}
