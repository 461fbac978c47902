package io.voltlake.sink.files.csv;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.text.BadRecord;
import io.voltlake.sink.text.Fields;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Recognises what people put above a table: a few lines of title, and the columns' names. */
final class Heading {
  private static final int MAX_TITLES = 20;
  private static final int MAX_TITLE_CELLS = 3;

  private final Layout layout;
  private List<String> names = List.of();
  private int[] positions = new int[0];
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

  /** Takes a record that names the columns, in any order, and refuses one that names others. */
  boolean takeNames(Fields fields, long line) throws BadFile {
    if (hasNames() || (!layout.skipsInternals() && Character.isDigit(first(fields)))) {
      return false;
    }
    List<String> cells =
        IntStream.range(0, fields.count()).mapToObj(field -> plain(fields.text(field))).toList();
    List<String> given = cells.stream().filter(cell -> !cell.isEmpty()).toList();
    List<String> expected = List.of();
    for (Schema schema : layout.schemas()) {
      expected = expected(schema);
      if (given.size() == expected.size() && given.containsAll(expected)) {
        names = expected;
        namesLine = line;
        positions = expected.stream().mapToInt(cells::indexOf).toArray();
        return true;
      }
    }
    if (!layout.skipsInternals() && given.contains(expected.get(0))) {
      throw mismatch(line, given, expected);
    }
    return false;
  }

  /** Puts a row's fields in the stream's order, if a header gives another. */
  void arrange(Fields fields) throws BadRecord {
    if (!hasNames()) {
      return;
    }
    int named = 0;
    boolean inOrder = fields.count() == positions.length;
    for (int index = 0; index < positions.length; index++) {
      if (positions[index] >= fields.count()) {
        throw new BadRecord("the row has " + fields.count() + " fields, fewer than the header");
      }
      named += fields.length(positions[index]);
      inOrder &= positions[index] == index;
    }
    if (!inOrder) {
      if (IntStream.range(0, fields.count()).map(fields::length).sum() > named) {
        throw new BadRecord("the row has a value in a column that the header does not name");
      }
      fields.select(positions);
    }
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

  /** Refuses a header of another version of the stream than that by which a row was read. */
  void check(Schema schema) throws BadFile {
    if (hasNames() && !names.equals(expected(schema))) {
      throw mismatch(namesLine, names, expected(schema));
    }
  }

  private static BadFile mismatch(long line, List<String> given, List<String> expected) {
    Optional<String> missing = expected.stream().filter(name -> !given.contains(name)).findFirst();
    Optional<String> extra = given.stream().filter(name -> !expected.contains(name)).findFirst();
    String difference =
        missing
            .map(name -> "lacks the column " + name)
            .or(() -> extra.map(name -> "has the unknown column " + BadRecord.show(name)))
            .orElse("repeats or moves a column");
    return new BadFile(
        line, "the header " + difference + ". It must name the stream's columns, each once");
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
