package io.voltlake.sink.text;

import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One stream's columns over export time. */
public final class StreamVersions {
  /** Has no schema while the stream does not exist. */
  record Version(long fromMicros, @Nullable Schema schema) {}

  /** Schemas whose times are known only roughly, since they were seen and not declared. */
  interface Observed {
    /** Oldest first. */
    List<Schema> possibleAt(long micros);

    /** Also those that came a little later, which a row has if it was queued behind an ALTER. */
    List<Schema> possibleIfQueuedAt(long micros);

    List<Schema> all();
  }

  private final @Nullable Observed observed;
  private final List<Version> versions;
  private final long toleranceMicros;
  private final String origin;

  StreamVersions(List<Version> versions, Duration tolerance, String origin) {
    this.versions = List.copyOf(versions);
    this.toleranceMicros = TimeUnit.MICROSECONDS.convert(tolerance);
    this.origin = origin;
    this.observed = null;
  }

  StreamVersions(Observed observed) {
    this.versions = List.of();
    this.toleranceMicros = 0;
    this.origin = "VoltDB's catalog";
    this.observed = observed;
  }

  /** Every schema that the stream has had, oldest first. */
  public List<Schema> schemas() {
    return observed != null
        ? observed.all()
        : versions.stream().map(Version::schema).filter(Objects::nonNull).distinct().toList();
  }

  /** The schema of this many columns that holds at an export time, or null. */
  @Nullable Schema find(long micros, int width) {
    if (observed != null) {
      List<Schema> possible = observed.possibleAt(micros);
      for (Schema schema : possible) {
        if (schema.size() == width) {
          return choose(possible, width);
        }
      }
      return choose(observed.possibleIfQueuedAt(micros), width);
    }
    int index = indexAt(micros);
    if (fits(index, width)) {
      return versions.get(index).schema();
    }
    boolean before = fits(index - 1, width) && near(index, micros);
    boolean after = fits(index + 1, width) && near(index + 1, micros);
    return before == after ? null : versions.get(before ? index - 1 : index + 1).schema();
  }

  /** Why {@link #find} found nothing for a record that lacks {@code omitted} leading columns. */
  String mismatch(long micros, int fields, int omitted) {
    if (observed != null) {
      return "the row has %d fields, and %s was not seen to have exactly one schema of that width at the export time %s. Declare the stream's versions in schema.ddl and schema.changes"
          .formatted(fields, origin, Instant.ofEpochMilli(Math.floorDiv(micros, 1000)));
    }
    int index = indexAt(micros);
    Schema schema = index < 0 ? null : versions.get(index).schema();
    String time = "the export time " + Instant.ofEpochMilli(Math.floorDiv(micros, 1000));
    if (schema == null) {
      return "no version of the DDL declares this stream at " + time + "; see schema.changes";
    }
    return "the row has %d fields, but %s gives %d at %s. If the stream was altered, declare each version in schema.changes"
        .formatted(fields, origin, schema.size() - omitted, time);
  }

  /** Where only a type changed, no value can land in the wrong column, so the newer one is used. */
  private static @Nullable Schema choose(List<Schema> possible, int width) {
    Schema chosen = null;
    for (Schema schema : possible) {
      if (schema.size() == width) {
        if (chosen != null && !names(chosen).equals(names(schema))) {
          return null;
        }
        chosen = schema;
      }
    }
    return chosen;
  }

  private static List<String> names(Schema schema) {
    return schema.columns().stream().map(Column::name).toList();
  }

  private int indexAt(long micros) {
    int index = versions.size() - 1;
    while (index >= 0 && versions.get(index).fromMicros() > micros) {
      index--;
    }
    return index;
  }

  private boolean fits(int index, int width) {
    Schema schema = index < 0 || index >= versions.size() ? null : versions.get(index).schema();
    return schema != null && schema.size() == width;
  }

  private boolean near(int index, long micros) {
    return Math.abs(versions.get(index).fromMicros() - micros) < toleranceMicros;
  }
}
