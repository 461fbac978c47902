package io.voltlake.sink.cli;

import io.voltlake.sink.admin.TableJson;
import io.voltlake.sink.catalog.LakeTables;
import io.voltlake.sink.columns.HashRecord;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.lake.TableStatus;
import io.voltlake.sink.mirror.Mirror;
import io.voltlake.sink.mirror.MirrorStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/** The tables of a lake as text for a terminal. */
final class StatusText {
  private static final List<String> HEADINGS =
      List.of(
          "STREAM",
          "ROWS",
          "FILES",
          "SIZE",
          "VERSION",
          "EPOCH",
          "GAPS",
          "REWINDS",
          "NEWEST ROW",
          "LAST COMMIT");
  private static final List<String> UNITS = List.of("B", "KB", "MB", "GB", "TB", "PB");
  private static final int MAX_FINDINGS = 20;

  private StatusText() {}

  static List<String> lines(List<TableStatus> tables, Instant now) {
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    tables.forEach(table -> rows.add(cells(table, now)));
    List<String> lines = new ArrayList<>(aligned(rows));
    for (TableStatus table : tables) {
      List<String> findings = findings(table);
      findings.addAll(personalData(table, tables));
      if (!findings.isEmpty()) {
        lines.add("");
        lines.addAll(findings);
      }
    }
    return lines;
  }

  static String completeness(Cut cut, Instant now) {
    return "Complete through %s (%s), at cut %s%s%s."
        .formatted(
            cut.completeThrough(),
            ago(cut.completeThrough(), now),
            cut.number(),
            cut.missingRows() == 0 ? "" : ", with " + rows(cut.missingRows()) + " missing",
            cut.rolledBackRows() == 0
                ? ""
                : ", with " + rows(cut.rolledBackRows()) + " rolled back");
  }

  private static List<String> cells(TableStatus table, Instant now) {
    return List.of(
        table.stream(),
        number(table.rows()),
        number(table.liveFiles()),
        size(table.bytes()),
        Long.toString(table.version()),
        Long.toString(table.epoch()),
        number(table.gaps().size()),
        number(table.rewinds().size()),
        table.latestExport().map(time -> ago(time, now)).orElse("-"),
        ago(table.lastCommit(), now));
  }

  private static List<String> findings(TableStatus table) {
    List<String> lines = new ArrayList<>();
    String name = table.stream();
    list(
        lines,
        table.gaps(),
        gap ->
            "%s: gap in partition %s: %s of sequence %s to %s never came, or went missing later"
                .formatted(name, gap.partition(), rows(gap.rows()), gap.first(), gap.last()));
    list(
        lines,
        table.rewinds(),
        rewind ->
            "%s: rewind in partition %s at %s: back to sequence %s, over %s%s"
                .formatted(
                    name,
                    rewind.partition(),
                    TableJson.timeOf(rewind),
                    rewind.sequence(),
                    rows(rewind.rows()),
                    rewind.settled() ? " (settled)" : ""));
    if (TableJson.unsettledRewinds(table) > 0) {
      lines.add("%s: 'voltlake retract %s' shows what VoltDB rolled back".formatted(name, name));
    }
    if (table.kind() == TableId.Kind.MIRROR) {
      MirrorStatus mirror = MirrorStatus.of(table);
      lines.add(mirror.stream() + ": its mirror is " + mirror.describe());
    }
    if (table.retractedRows() > 0) {
      lines.add(name + ": " + rows(table.retractedRows()) + " retracted");
    }
    return lines;
  }

  private static List<String> personalData(TableStatus table, List<TableStatus> all) {
    List<String> lines = new ArrayList<>();
    String name = table.stream();
    if (table.erasedRows() > 0) {
      lines.add(name + ": " + rows(table.erasedRows()) + " erased");
    }
    if (table.expiredRows() > 0) {
      boolean mirrored =
          all.stream().anyMatch(other -> other.stream().equals(Mirror.tableOf(name)));
      lines.add(
          name
              + ": "
              + rows(table.expiredRows())
              + " expired"
              + (mirrored ? "" : "; " + LakeTables.VIEW_NEEDS_MIRROR));
    }
    Set<String> clear = new HashRecord(table.properties()).clear();
    if (!clear.isEmpty()) {
      lines.add(name + ": " + HashRecord.remainsInClear(name, clear));
    }
    return lines;
  }

  private static <T> void list(List<String> lines, List<T> findings, Function<T, String> text) {
    findings.stream().limit(MAX_FINDINGS).map(text).forEach(lines::add);
    if (findings.size() > MAX_FINDINGS) {
      lines.add("... and " + (findings.size() - MAX_FINDINGS) + " more, which --json lists");
    }
  }

  private static List<String> aligned(List<List<String>> rows) {
    int[] widths = new int[HEADINGS.size()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length()));
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String padding = " ".repeat(widths[i] - row.get(i).length());
        line.append(i == 0 ? row.get(i) + padding : "  " + padding + row.get(i));
      }
      lines.add(line.toString());
    }
    return lines;
  }

  private static String rows(long count) {
    return number(count) + (count == 1 ? " row" : " rows");
  }

  private static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  private static String size(long bytes) {
    double amount = (double) bytes;
    int unit = 0;
    for (; amount >= 1024 && unit < UNITS.size() - 1; unit++) {
      amount /= 1024;
    }
    return String.format(Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", amount, UNITS.get(unit));
  }

  private static String ago(Instant time, Instant now) {
    Duration age = time.isAfter(now) ? Duration.ZERO : Duration.between(time, now);
    if (age.toMinutes() < 2) {
      return age.toSeconds() + " s ago";
    }
    if (age.toHours() < 2) {
      return age.toMinutes() + " min ago";
    }
    return age.toDays() < 2 ? age.toHours() + " h ago" : age.toDays() + " days ago";
  }
}
