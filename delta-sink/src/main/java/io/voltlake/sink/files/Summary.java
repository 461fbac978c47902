package io.voltlake.sink.files;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.commit.Receipt;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What an import did. Loaded files and rows add up over all scans; the rest describes the last one.
 * Each finding is logged when it first appears.
 */
public final class Summary {
  private static final Logger LOG = LoggerFactory.getLogger(Summary.class);
  private static final int MAX_LISTED = 100;
  private static final int MAX_REMEMBERED = 10_000;

  private record Totals(long files, long rows, long repeats) {
    Totals plus(Totals other) {
      return new Totals(files + other.files, rows + other.rows, repeats + other.repeats);
    }
  }

  /** Findings of one kind. All are counted, and the first few are kept to be shown. */
  private static final class Findings {
    private final List<String> listed = new ArrayList<>();
    private long count;

    void add(String finding) {
      if (count++ < MAX_LISTED) {
        listed.add(finding);
      }
    }

    void describe(String title, StringBuilder text) {
      if (count > 0) {
        text.append("%s (%,d):%n".formatted(title, count));
        listed.forEach(finding -> text.append("  ").append(finding).append('\n'));
        text.append(count > listed.size() ? "  and more\n" : "");
      }
    }

    void describe(String name, ObjectNode json) {
      json.put(name + "Count", count);
      listed.forEach(json.putArray(name)::add);
    }
  }

  private static final class Scan {
    private final Findings problems = new Findings();
    private final Findings abandoned = new Findings();
    private final Findings active = new Findings();
    private long finished;
    private long empty;
    private long ignored;
    private long folders;
  }

  private final Map<String, Totals> streams = new TreeMap<>();
  private final Set<Long> logged = new HashSet<>();
  private Scan scan = new Scan();

  Summary() {}

  public boolean hasProblems() {
    return scan.problems.count > 0;
  }

  void startScan() {
    scan = new Scan();
  }

  void committed(String stream, long files, Receipt receipt) {
    if (files + receipt.stored() + receipt.repeats() > 0) {
      streams.merge(stream, new Totals(files, receipt.stored(), receipt.repeats()), Totals::plus);
    }
  }

  void problem(String message) {
    scan.problems.add(message);
    if (isNews(message)) {
      LOG.error("{}", message);
    }
  }

  void note(String message) {
    if (isNews(message)) {
      LOG.warn("{}", message);
    }
  }

  void activeFile(String uri, boolean abandoned) {
    (abandoned ? scan.abandoned : scan.active).add(uri);
    if (abandoned) {
      note(uri + " was abandoned, probably by a crash. Load it with --include-abandoned.");
    }
  }

  void finishedFile() {
    scan.finished++;
  }

  void emptyFile() {
    scan.empty++;
  }

  void ignoredFile() {
    scan.ignored++;
  }

  void passedOverFolder() {
    scan.folders++;
  }

  public String text() {
    StringBuilder text = new StringBuilder();
    String line = "%s: %,d files loaded, %,d rows stored, %,d repeats dropped\n";
    streams.forEach(
        (stream, totals) ->
            text.append(line.formatted(stream, totals.files, totals.rows, totals.repeats)));
    text.append(streams.isEmpty() ? "No new rows.\n" : "");
    count(scan.finished, "Files loaded before", text);
    count(scan.folders, "Folders loaded before and not listed (see --full-scan)", text);
    count(scan.empty, "Empty files", text);
    count(scan.ignored, "Other files, ignored", text);
    scan.active.describe(
        "Skipped as still being written. If VoltDB has stopped they are abandoned; load them with --include-abandoned",
        text);
    scan.abandoned.describe("Abandoned by a crash; load them with --include-abandoned", text);
    scan.problems.describe("Not loaded", text);
    return text.toString();
  }

  public ObjectNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    put(streams.values().stream().reduce(new Totals(0, 0, 0), Totals::plus), json);
    ObjectNode each = json.putObject("streams");
    streams.forEach((stream, totals) -> put(totals, each.putObject(stream)));
    json.put("filesLoadedBefore", scan.finished)
        .put("foldersNotListed", scan.folders)
        .put("emptyFiles", scan.empty)
        .put("ignoredFiles", scan.ignored);
    scan.active.describe("active", json);
    scan.abandoned.describe("abandoned", json);
    scan.problems.describe("problems", json);
    return json;
  }

  private static void put(Totals totals, ObjectNode json) {
    json.put("files", totals.files).put("rows", totals.rows).put("repeats", totals.repeats);
  }

  private static void count(long count, String what, StringBuilder text) {
    text.append(count == 0 ? "" : "%s: %,d\n".formatted(what, count));
  }

  private boolean isNews(String message) {
    return logged.size() >= MAX_REMEMBERED || logged.add(Fingerprint.of(message));
  }
}
