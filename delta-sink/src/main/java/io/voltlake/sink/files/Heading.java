package io.voltlake.sink.files;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.text.BadRecord;
import io.voltlake.sink.text.Fields;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Recognises what people put above a table: a few lines of title, and the columns' names. */
final class Heading {
  private static final int MAX_TITLES = 20;
  private static final int MAX_TITLE_CELLS = 3;

  private final Layout layout;
  private List<String> names = List.of();
  private long namesLine;
  private int titles;

  Heading(Layout layout) {
    this.layout = layout;
  }

  boolean isPresent() {
    return titles > 0 || hasNames();
  }

  boolean hasNames() {
    return !names.isEmpty();
  }

  int titles() {
    return titles;
  }

  /** Takes a record that names the columns, or at least the first. */
  boolean takeNames(Fields fields, long line) {
    if (hasNames() || (!layout.skipsInternals() && Character.isDigit(first(fields)))) {
      return false;
    }
    List<String> cells = cells(fields).map(Heading::plain).toList();
    boolean named =
        layout.schemas().stream()
            .map(this::expected)
            .anyMatch(
                expected ->
                    Set.copyOf(expected).equals(Set.copyOf(cells))
                        || (!layout.skipsInternals() && cells.contains(expected.get(0))));
    if (named) {
      names = cells;
      namesLine = line;
    }
    return named;
  }

  /** Takes a record that cannot be even a damaged row: a few cells that start with no number. */
  boolean takeTitle(Fields fields) {
    boolean title =
        !layout.skipsInternals()
            && !hasNames()
            && titles < MAX_TITLES
            && cells(fields).count() <= MAX_TITLE_CELLS
            && !fields.text(0).matches("(?s)\\s*(-?[\\d.,E+]+|.*\\d{10}\\W+\\d{10}.*)\\s*");
    titles += title ? 1 : 0;
    return title;
  }

  /** Refuses names that differ from those of the schema by which a row was read. */
  void check(Schema schema) throws BadFile {
    List<String> expected = expected(schema);
    if (hasNames() && !names.equals(expected)) {
      int at = Arrays.mismatch(names.toArray(), expected.toArray());
      throw new BadFile(
          namesLine,
          "the header has %s as column %d, where the stream has %s. Put the columns back as they were exported"
              .formatted(
                  at < names.size() ? BadRecord.show(names.get(at)) : "nothing",
                  at + 1,
                  at < expected.size() ? BadRecord.show(expected.get(at)) : "nothing"));
    }
  }

  private List<String> expected(Schema schema) {
    return schema.columns().stream().skip(layout.omitted()).map(Column::name).toList();
  }

  private static char first(Fields fields) {
    return fields.length(0) == 0 ? ' ' : fields.text(0).charAt(0);
  }

  private static Stream<String> cells(Fields fields) {
    return IntStream.range(0, fields.count())
        .mapToObj(fields::text)
        .filter(cell -> !cell.isBlank());
  }

  private static String plain(String name) {
    return name.strip().toLowerCase(Locale.ROOT).replaceAll("[\\s\\u00A0-]+", "_");
  }
}
