package io.voltlake.sink.cli;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.config.TextFile;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.privacy.Erasure;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "erase",
    description =
        "Shows the rows that have a value in a column; --yes removes them from a stream's tables for good.")
final class EraseCommand extends LakeCommand {
  private static final int MAX_FILE_MEGABYTES = 16;
  private static final int MAX_VALUES = 200_000;
  private static final int MAX_LISTED = 20;

  @Parameters(paramLabel = "STREAM", description = "The stream.")
  private String stream;

  @Option(
      names = "--where",
      required = true,
      paramLabel = "COLUMN=VALUE",
      description =
          "The rows to erase. Give the value in clear, even for a hashed column. Repeat it for more values of that column.")
  private List<String> conditions = new ArrayList<>();

  @Option(
      names = "--values",
      paramLabel = "FILE",
      description = "A file with one value on each line. Then --where names only the column.")
  private @Nullable Path file;

  @Option(
      names = "--by",
      paramLabel = "NAME",
      description = "Who erases, for the record. The default is the user's login.")
  private String who = System.getProperty("user.name");

  @Option(names = "--yes", description = "Carries out the plan.")
  private boolean yes;

  @Option(
      names = "--purge",
      description =
          "Also deletes the tables' whole history now, and then searches all that is left.")
  private boolean purge;

  @Override
  public Integer call() throws IOException {
    Settings settings = options.load();
    String column = column();
    List<String> values = values(column);
    PrintWriter out = out();
    try (Lake lake = yes ? Lake.guest(settings) : Lake.reading(settings)) {
      Erasure erasure = new Erasure(lake, stream, column, values);
      erasure.plan().forEach((table, rows) -> out.println(table + ": " + rows + " rows match"));
      List<Integer> absent = erasure.valuesNotFound();
      if (!absent.isEmpty()) {
        out.println(
            "%d of %d values match no row: number %s%s"
                .formatted(
                    absent.size(),
                    values.size(),
                    absent.stream()
                        .limit(MAX_LISTED)
                        .map(String::valueOf)
                        .collect(Collectors.joining(", ")),
                    absent.size() > MAX_LISTED ? " and more" : ""));
      }
      if (!yes) {
        out.println(
            "Nothing was changed. Add --yes to erase these rows"
                + (purge ? " and delete the tables' history." : "."));
        return 0;
      }
      erasure
          .carryOut(who)
          .forEach((table, rows) -> out.println(table + ": erased " + rows + " rows"));
      try {
        if (purge) {
          report(erasure.purge(), out);
        } else {
          out.println(
              "Old files and the log hold the rows until their retention ends; --purge deletes them now.");
        }
      } finally {
        outOfReach(erasure).forEach(out::println);
      }
      return 0;
    }
  }

  private String column() {
    Set<String> columns =
        conditions.stream()
            .map(condition -> condition.split("=", 2)[0].strip().toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    if (columns.size() > 1) {
      throw new SettingsException(
          "--where: all values must be of one column. Erase once for each column.");
    } else if (file == null
        && !conditions.stream().allMatch(condition -> condition.contains("="))) {
      throw new SettingsException(
          "--where: expected COLUMN=VALUE, or COLUMN together with --values FILE.");
    }
    return columns.iterator().next();
  }

  /** A file may come from a spreadsheet, with a heading, quotes and empty cells to the right. */
  private List<String> values(String column) {
    List<String> values = new ArrayList<>();
    conditions.stream()
        .map(condition -> condition.split("=", 2))
        .filter(parts -> parts.length == 2)
        .forEach(parts -> values.add(parts[1]));
    if (values.contains("")) {
      throw new SettingsException(
          "--where: the value is empty, as it would be from a variable that is not set.");
    }
    if (file != null) {
      List<String> lines =
          read(file)
              .lines()
              .map(line -> line.replaceAll("^[\\h\\s]+|[\\h\\s,;]+$", ""))
              .map(
                  line ->
                      line.matches("\".*\"")
                          ? line.substring(1, line.length() - 1).replace("\"\"", "\"")
                          : line)
              .filter(line -> !line.isEmpty())
              .toList();
      lines.stream()
          .skip(!lines.isEmpty() && lines.get(0).equalsIgnoreCase(column) ? 1 : 0)
          .forEach(values::add);
    }
    if (values.isEmpty() || values.size() > MAX_VALUES) {
      throw new SettingsException(
          "--values: expected from 1 to " + MAX_VALUES + " values, one on each line.");
    }
    return values;
  }

  private static String read(Path file) {
    try {
      return TextFile.read(file, MAX_FILE_MEGABYTES);
    } catch (IOException unreadable) {
      throw new SettingsException("--values: " + unreadable.getMessage());
    }
  }

  private static void report(Erasure.Purged purged, PrintWriter out) throws IOException {
    out.println("Purged " + purged.deleted() + " old files and log entries.");
    purged
        .unknown()
        .forEach(file -> out.println("Not searched, since it is not a file of ours: " + file));
    if (!purged.holding().isEmpty()) {
      throw new IOException(
          "the values are still in %s. If VoltDB is exporting new rows with them, stop that. Then run this again."
              .formatted(String.join(", ", purged.holding())));
    }
    out.println(
        "Searched the " + purged.read() + " files that are left: none holds any of the values.");
  }

  private static List<String> outOfReach(Erasure erasure) {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "Out of reach:",
                "- old versions of objects in a versioned bucket, backups, and copies that readers made",
                "- messages in Kafka, and the exporter's files",
                "- a row that VoltDB still holds, which a sync or its next change would bring back"));
    if (erasure.unparsedDeadLetters() > 0) {
      lines.add("- " + erasure.unparsedDeadLetters() + " dead letters that cannot be parsed");
    }
    if (erasure.unidentifiedRows() > 0) {
      lines.add(
          "- rows that were loaded with skipinternals have no identity, so loading them again brings them back");
    }
    return lines;
  }
}
