package io.voltlake.check.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.voltlake.check.blame.Finding;
import io.voltlake.check.blame.Party;
import io.voltlake.check.check.Anomaly;
import io.voltlake.check.nemesis.Cycle;
import io.voltlake.check.witness.ExportedRow;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run's result as one page, with no script and nothing to fetch. */
public final class HtmlReport {
  private final RunResult result;
  private final Chronicle chronicle;
  private final Markup page = new Markup();

  private HtmlReport(RunResult result) {
    this.result = result;
    this.chronicle = result.chronicle();
  }

  public static String of(RunResult result) throws IOException {
    HtmlReport report = new HtmlReport(result);
    report.head();
    report.anomalies();
    report.timeline();
    report.totals();
    report.offenders();
    return report.page.add("</body></html>").toString();
  }

  private void head() throws IOException {
    String validity = Summary.name(result.validity());
    page.add("<!DOCTYPE html><html lang=\"en\"><head><meta charset=\"utf-8\">")
        .add("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")
        .add("<title>Voltlake fault run: {}</title><style>", validity);
    try (InputStream style = requireNonNull(getClass().getResourceAsStream("report.css"))) {
      page.add(new String(style.readAllBytes(), UTF_8));
    }
    page.add("</style></head><body>")
        .add("<h1>Fault run: <span class=\"{}\">{}</span></h1>", validity, validity)
        .add("<p>{}</p>", result.headline())
        .add("<p><code>{}</code></p>", chronicle.command())
        .add(
            "<p class=\"faint\">Began {}. Faults: {}.</p>",
            Instant.ofEpochSecond(chronicle.start() / 1000),
            Summary.faults(chronicle));
    page.list("Defects of the tables", result.defects());
    page.list("Why the evidence is not enough", result.doubts());
  }

  private void anomalies() {
    List<String> headings = new ArrayList<>(List.of("Whose", "Verdict"));
    Stream.of(Anomaly.values()).map(Summary::name).forEach(headings::add);
    List<List<String>> rows = new ArrayList<>();
    for (Party party : Party.values()) {
      boolean found = Stream.of(Anomaly.values()).anyMatch(kind -> result.count(kind, party) > 0);
      if (party != Party.UNKNOWN || found || !chronicle.drained()) {
        List<String> row = new ArrayList<>();
        row.add(
            switch (party) {
              case SINK -> "The sink";
              case VOLTDB -> "VoltDB";
              case UNKNOWN -> "Not known";
            });
        row.add(party == Party.UNKNOWN ? "" : Summary.name(result.validity(party)));
        Stream.of(Anomaly.values())
            .forEach(kind -> row.add(Summary.number(result.count(kind, party))));
        rows.add(row);
      }
    }
    page.add("<h2>Anomalies</h2>").table(headings, rows);
  }

  private void timeline() {
    page.add("<h2>Timeline</h2>");
    Timeline.draw(result, page);
    page.add("<p class=\"faint\">A dark bar is a fault in force; a light bar is its repair.</p>");
    page.add("<details><summary>Every fault</summary>");
    page.table(
        List.of("Struck", "Healed", "Fault", "What happened"),
        chronicle.cycles().stream()
            .sorted(Comparator.comparingLong(Cycle::struck))
            .map(c -> List.of(at(c.struck()), at(c.healed()), c.fault().label(), c.description()))
            .toList());
    page.add("</details>");
    page.list("Unplanned events", chronicle.surprises());
  }

  private void totals() {
    List<String> headings = new ArrayList<>(List.of(""));
    Set<String> names = new LinkedHashSet<>();
    for (StreamResult stream : result.streams()) {
      headings.add(stream.stream());
      names.addAll(stream.totals().keySet());
    }
    List<List<String>> rows = new ArrayList<>();
    for (String name : names) {
      List<String> row = new ArrayList<>(List.of(name));
      for (StreamResult stream : result.streams()) {
        Long total = stream.totals().get(name);
        row.add(total == null ? "" : Summary.number(total));
      }
      rows.add(row);
    }
    page.add("<h2>Streams</h2>").table(headings, rows);
  }

  private void offenders() {
    page.add("<h2>First offending records</h2>");
    page.add(
        "<p class=\"faint\">{}</p>",
        result.groups().isEmpty()
            ? "None."
            : "A row is shown as partition/sequence, export time and payload.");
    for (RunResult.Group group : result.groups()) {
      page.add(
          "<details open><summary><b>{} {}</b> in {}: {}</summary>",
          Summary.number(group.findings().size()),
          Summary.name(group.anomaly()),
          group.stream(),
          group.cause().text());
      page.table(
          List.of("Id", "VoltDB delivered", "Acknowledged", "The table holds"),
          group.first().stream().map(this::offender).toList());
      page.add("</details>");
    }
  }

  private List<String> offender(Finding finding) {
    return List.of(
        Long.toString(finding.id()),
        rows(finding.delivered()),
        finding.acknowledged() ? "yes" : "no",
        rows(finding.stored()));
  }

  private String rows(List<ExportedRow> rows) {
    return rows.isEmpty()
        ? "nothing"
        : rows.stream()
            .map(
                row ->
                    "%s/%s at %s \"%s\""
                        .formatted(
                            row.partition(),
                            row.sequence(),
                            at(row.micros() / 1000),
                            row.payload()))
            .collect(Collectors.joining("; "));
  }

  private String at(long epochMillis) {
    return Timeline.clock(Math.max(0, epochMillis - chronicle.start()));
  }
}
