package io.voltlake.sink.commit;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Which table a name means. {@code orders} is a stream's own table; {@code orders$retracted} and
 * {@code orders$dead_letters} are the tables beside it.
 */
public record TableId(String stream, Kind kind) {
  /** What a table holds. */
  public enum Kind {
    STREAM(""),
    RETRACTED("retracted"),
    DEAD_LETTERS("dead_letters"),
    /** The identities of the rows that were erased. */
    ERASED("erased"),
    /** One row for each key, derived from the stream's table. */
    MIRROR("mirror"),
    /** The one table of cuts, {@code voltlake$cuts}, which belongs to no stream. */
    CUTS("cuts");

    private final String suffix;

    Kind(String suffix) {
      this.suffix = suffix;
    }

    /** The value of the table property {@code voltlake.kind}. */
    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public static TableId of(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    for (Kind kind :
        List.of(Kind.RETRACTED, Kind.DEAD_LETTERS, Kind.ERASED, Kind.MIRROR, Kind.CUTS)) {
      if (lower.endsWith("$" + kind.suffix)) {
        return new TableId(lower.substring(0, lower.lastIndexOf('$')), kind);
      }
    }
    return new TableId(lower, Kind.STREAM);
  }

  /** The table that one of ours says it is. */
  public static TableId of(TableDefinition table) {
    Kind kind =
        Arrays.stream(Kind.values())
            .filter(each -> each.label().equals(table.properties().get(TableDefinition.KIND)))
            .findAny()
            .orElse(Kind.STREAM);
    return new TableId(table.properties().getOrDefault(TableDefinition.STREAM, ""), kind);
  }

  /** The name that {@link #of} reads. */
  public String name() {
    return kind == Kind.STREAM ? stream : stream + "$" + kind.suffix;
  }

  /** This table's name or location, given that of the stream's own table. */
  public String beside(String streamTable) {
    return kind == Kind.STREAM ? streamTable : streamTable + "_" + kind.suffix;
  }
}
