package io.voltlake.sink.text;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects one stream's records as blocks, each under the schema of its time. For one thread. */
public final class RowDecoder {
  /** The fallback time of a source that has no stable one. */
  public static final long NO_TIME = Long.MIN_VALUE;

  private static final int INTERNALS = Schema.METADATA.size();
  private static final long MAX_PARTITION = 16_383;
  private static final long MAX_OPERATION = 5;
  private static final long MAX_EXPORT_MICROS = 253_402_300_799_999_999L;

  private final String stream;
  private final StreamVersions versions;
  private final boolean skipsInternals;
  private final ValueParser values;
  private final Map<Schema, BlockBuilder> builders = new LinkedHashMap<>();
  private @Nullable Schema currentSchema;
  private @Nullable BlockBuilder current;
  private int rows;
  private long latestExportMicros = NO_TIME;

  /**
   * Takes the settings as the stream sees them.
   *
   * @throws SettingsException if rows have no identity and at-least-once is not accepted
   */
  public RowDecoder(
      String stream, StreamVersions versions, boolean skipsInternals, Settings settings) {
    if (skipsInternals && !settings.get(TextSettings.AT_LEAST_ONCE)) {
      throw new SettingsException(BadRecord.noIdentity(stream));
    }
    this.stream = stream;
    this.versions = versions;
    this.skipsInternals = skipsInternals;
    this.values = new ValueParser(settings);
  }

  /**
   * Adds a row, or fails and adds nothing.
   *
   * @param fallbackMicros stands for the export time of a row written with skipinternals
   * @return the schema that the row has
   */
  public Schema add(Fields fields, long fallbackMicros) throws BadRecord {
    int omitted = skipsInternals ? INTERNALS : 0;
    try {
      long micros = skipsInternals ? fallbackMicros : exportTime(fields);
      Schema schema = versions.find(orLatest(micros), fields.count() + omitted);
      if (schema == null) {
        throw new BadRecord(versions.mismatch(orLatest(micros), fields.count(), omitted));
      }
      addRow(fields, omitted, micros, builderFor(schema));
      rows++;
      latestExportMicros = Math.max(latestExportMicros, micros);
      return schema;
    } catch (BadRecord e) {
      throw !skipsInternals && fitsWithoutInternals(fields) ? BadRecord.withoutIdentity(stream) : e;
    }
  }

  /** Notes the rows added so far, and returns the action that forgets all added after them. */
  public Runnable checkpoint() {
    Map<Schema, Integer> kept = new HashMap<>();
    builders.forEach((schema, builder) -> kept.put(schema, builder.rows()));
    int keptRows = rows;
    long keptLatest = latestExportMicros;
    return () -> {
      builders.forEach((schema, builder) -> builder.truncate(kept.getOrDefault(schema, 0)));
      rows = keptRows;
      latestExportMicros = keptLatest;
    };
  }

  public int rows() {
    return rows;
  }

  public long sizeInBytes() {
    long size = 0;
    for (BlockBuilder builder : builders.values()) {
      size += builder.sizeInBytes();
    }
    return size;
  }

  /** The greatest export time of any row added so far, or {@link #NO_TIME}. */
  public long latestExportMicros() {
    return latestExportMicros;
  }

  /** Returns the rows, older schemas first, and lets go of their buffers. */
  public List<Block> drain() {
    List<Block> blocks = cut();
    builders.clear();
    current = null;
    return blocks;
  }

  /** As {@link #drain}, but keeps the buffers for more rows. */
  List<Block> cut() {
    rows = 0;
    return versions.schemas().stream()
        .map(builders::get)
        .filter(builder -> builder != null && builder.rows() > 0)
        .map(BlockBuilder::build)
        .toList();
  }

  private static long orLatest(long micros) {
    return micros == NO_TIME ? System.currentTimeMillis() * 1000 : micros;
  }

  @SuppressWarnings("ReferenceEquality") // Only spares the hashing of a schema for each row.
  private BlockBuilder builderFor(Schema schema) {
    if (current == null || currentSchema != schema) {
      current = builders.computeIfAbsent(schema, BlockBuilder::new);
      currentSchema = schema;
    }
    return current;
  }

  private void addRow(Fields fields, int omitted, long micros, BlockBuilder builder)
      throws BadRecord {
    try {
      addInternals(fields, omitted > 0, micros, builder);
      for (int position = INTERNALS; position < builder.schema().size(); position++) {
        Column column = builder.schema().column(position);
        try {
          values.add(
              fields,
              position - omitted,
              column.type(),
              builder.column(position),
              orLatest(micros));
        } catch (BadRecord e) {
          throw inColumn(column, fields, position - omitted, e.reason());
        }
      }
      builder.endRow();
    } catch (BadRecord e) {
      builder.abandonRow();
      throw e;
    }
  }

  private static void addInternals(
      Fields fields, boolean omitted, long micros, BlockBuilder builder) throws BadRecord {
    for (int position = 0; position < INTERNALS; position++) {
      if (position == Schema.EXPORT_TIMESTAMP && micros != NO_TIME) {
        builder.column(position).addLong(micros);
      } else if (omitted) {
        builder.column(position).addNull();
      } else {
        builder.column(position).addLong(internal(fields, position));
      }
    }
  }

  private static long exportTime(Fields fields) throws BadRecord {
    if (fields.count() <= INTERNALS) {
      throw new BadRecord(
          "the row has " + fields.count() + " fields, too few for VoltDB's six and a column");
    }
    return internal(fields, Schema.EXPORT_TIMESTAMP);
  }

  private static long internal(Fields fields, int position) throws BadRecord {
    try {
      long value =
          NumberParser.integer(fields.bytes(), fields.start(position), fields.end(position));
      boolean possible =
          switch (position) {
            case Schema.EXPORT_TIMESTAMP -> value >= 0 && value <= MAX_EXPORT_MICROS;
            case Schema.SEQUENCE_NUMBER -> value >= 0;
            case Schema.PARTITION_ID -> value >= 0 && value <= MAX_PARTITION;
            case Schema.OPERATION -> value >= 0 && value <= MAX_OPERATION;
            default -> true;
          };
      if (!possible) {
        throw new BadRecord("is not a value that VoltDB writes there");
      } else if (position == Schema.EXPORT_TIMESTAMP && value / 1_000_000_000_000L == 1) {
        throw new BadRecord("looks like milliseconds, where VoltDB 10 writes microseconds");
      }
      return value;
    } catch (BadRecord e) {
      throw inColumn(Schema.METADATA.get(position), fields, position, e.reason());
    }
  }

  private boolean fitsWithoutInternals(Fields fields) {
    return versions.schemas().stream()
        .anyMatch(schema -> schema.size() == fields.count() + INTERNALS && fits(fields, schema));
  }

  private boolean fits(Fields fields, Schema schema) {
    try {
      addRow(fields, INTERNALS, NO_TIME, new BlockBuilder(schema));
      return true;
    } catch (BadRecord e) {
      return false;
    }
  }

  private static BadRecord inColumn(Column column, Fields fields, int field, String predicate) {
    return new BadRecord(
        "column " + column.name() + ": " + BadRecord.show(fields.text(field)) + " " + predicate);
  }
}
