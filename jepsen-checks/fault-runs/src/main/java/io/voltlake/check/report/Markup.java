package io.voltlake.check.report;

import com.google.common.html.HtmlEscapers;
import java.util.List;
import java.util.Locale;

/** Builds HTML and SVG. Every value that is filled in is escaped, so text stays text. */
final class Markup {
  private final StringBuilder out = new StringBuilder();

  /** Appends the template with each {@code {}} replaced by the next value. */
  Markup add(String template, Object... values) {
    int from = 0;
    for (Object value : values) {
      int hole = template.indexOf("{}", from);
      out.append(template, from, hole).append(escape(value));
      from = hole + 2;
    }
    out.append(template, from, template.length()).append('\n');
    return this;
  }

  void table(List<String> headings, List<List<String>> rows) {
    add("<div class=\"scroll\"><table><tr>");
    headings.forEach(heading -> add("<th>{}</th>", heading));
    add("</tr>");
    for (List<String> row : rows) {
      add("<tr>");
      row.forEach(cell -> add("<td>{}</td>", cell));
      add("</tr>");
    }
    add("</table></div>");
  }

  void list(String heading, List<String> items) {
    if (!items.isEmpty()) {
      add("<h2>{}</h2><ul>", heading);
      items.forEach(item -> add("<li>{}</li>", item));
      add("</ul>");
    }
  }

  private static String escape(Object value) {
    String text =
        value instanceof Double number ? String.format(Locale.ROOT, "%.1f", number) : "" + value;
    return HtmlEscapers.htmlEscaper().escape(text);
  }

  @Override
  public String toString() {
    return out.toString();
  }
}
