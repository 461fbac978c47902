package io.voltlake.sink.privacy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.columns.Hasher;
import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.Committer;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.OpenTable;
import io.voltlake.sink.mirror.MirrorRepair;
import io.voltlake.sink.table.Revision;
import io.voltlake.sink.text.SchemaHistory;
import io.voltlake.sink.text.StreamVersions;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/**
 * Removes the rows that have one of some values in a column, from a stream's table and all beside
 * it. After a crash at any point, the same erasure finishes the work.
 */
public final class Erasure {
  private static final String RECORDS = "_voltlake/erasures/";
  private static final long BYTES_PER_COMMIT = 32 << 20;
  private static final int MAX_PURGES = 3;

  private final StreamTables tables;
  private final Subjects subjects;
  private final List<Schema> versions = new ArrayList<>();
  private final int valueCount;
  private long unparsed;
  private long unidentified;

  /**
   * What a purge left.
   *
   * @param holding the files that still hold one of the values
   * @param unknown the files of a kind that cannot be searched
   */
  public record Purged(long deleted, long read, List<String> holding, List<String> unknown) {}

  /** {@code values} are in clear. It reads the tables' definitions, and changes nothing. */
  public Erasure(Lake lake, String stream, String column, List<String> values) throws IOException {
    this.tables = StreamTables.of(lake, stream);
    this.valueCount = values.size();
    String name = column.strip().toLowerCase(Locale.ROOT);
    Map<TableId.Kind, OpenTable> existing = tables.existing();
    List<TableDefinition> definitions = new ArrayList<>();
    for (TableId.Kind kind : List.of(TableId.Kind.STREAM, TableId.Kind.MIRROR)) {
      if (existing.containsKey(kind)) {
        definitions.add(requireNonNull(existing.get(kind)).refresh().definition());
      }
    }
    Settings settings = lake.table(stream).settings();
    TableDefinition holder =
        definitions.stream()
            .filter(table -> table.schema().positionOf(name) >= 0)
            .findFirst()
            .orElse(definitions.get(0));
    this.subjects = new Subjects(name, List.copyOf(values), holder, Hasher.of(settings));
    if (existing.containsKey(TableId.Kind.DEAD_LETTERS)) {
      versions.addAll(
          SchemaHistory.load(settings)
              .versionsOf(stream)
              .map(StreamVersions::schemas)
              .orElse(List.of(holder.schema())));
    }
  }

  /** Counts the rows to erase, by the table's location. */
  public Map<String, Long> plan() throws IOException {
    Map<String, Long> rows = new LinkedHashMap<>();
    for (Map.Entry<TableId.Kind, OpenTable> entry : tables.existing().entrySet()) {
      rows.put(location(entry.getValue()), count(entry.getKey(), entry.getValue()));
    }
    return rows;
  }

  private long count(TableId.Kind kind, OpenTable table) throws IOException {
    while (true) {
      RowFinder finder = finderFor(kind);
      TableState state = table.refresh();
      try {
        long rows = 0;
        for (DataFile file : state.files().values()) {
          rows += finder.count(table.files(), file, state.definition());
        }
        unparsed = finder instanceof DeadLetterFinder letters ? letters.unparsed() : unparsed;
        return rows;
      } catch (NoSuchFileException missing) {
        if (table.refresh().files().keySet().containsAll(state.files().keySet())) {
          throw missing;
        }
      }
    }
  }

  /** The places in the list, from 1, of the values that the plan found nowhere. */
  public List<Integer> valuesNotFound() {
    return subjects.notFound();
  }

  /** How many dead letters the plan could not parse. */
  public long unparsedDeadLetters() {
    return unparsed;
  }

  /** How many of the erased rows had no identity, so that nothing keeps them out. */
  public long unidentifiedRows() {
    return unidentified;
  }

  /** Erases the rows, records who did so, and returns their number by the table's location. */
  public Map<String, Long> carryOut(String who) throws IOException {
    Map<String, Long> rows = new LinkedHashMap<>();
    Instant now = tables.lake().table(tables.stream()).clock().instant();
    for (TableId.Kind kind : StreamTables.KINDS) {
      // Looked for only now, since a side table may have been created while we worked on the
      // others.
      OpenTable table = tables.existing().get(kind);
      if (table != null) {
        rows.put(location(table), erase(kind, table, who, now));
      }
    }
    ObjectNode record =
        JsonNodeFactory.instance
            .objectNode()
            .put("by", who)
            .put("at", now.toString())
            .put("column", subjects.column())
            .put("values", valueCount);
    ObjectNode counts = record.putObject("rows");
    rows.forEach((table, count) -> counts.put(table.substring(table.lastIndexOf('/') + 1), count));
    tables
        .lake()
        .store(tables.stream())
        .put(
            RECORDS + now.toEpochMilli() + "-" + UUID.randomUUID() + ".json",
            (record + "\n").getBytes(UTF_8));
    return rows;
  }

  private long erase(TableId.Kind kind, OpenTable table, String who, Instant now)
      throws IOException {
    RowFinder finder = finderFor(kind);
    if (kind == TableId.Kind.DEAD_LETTERS) {
      long letters = count(kind, table);
      new Revision(table, Change.Purpose.ERASE, new Emptying(table, finder))
          .inCommitsOf(BYTES_PER_COMMIT);
      return letters;
    } else if (kind == TableId.Kind.MIRROR) {
      MirrorRepair.voidWorkInHand(table);
      Removal fromMirror =
          new Removal(table, finder) {
            @Override
            public Map<String, Long> slots(Committer committer, Revision.Swap swap)
                throws IOException {
              Map<String, Long> slots = new HashMap<>(super.slots(committer, swap));
              slots.putAll(MirrorRepair.slotsAfter(committer.state(), swap));
              return slots;
            }
          };
      return new Revision(table, Change.Purpose.ERASE, fromMirror)
          .inCommitsOf(BYTES_PER_COMMIT)
          .rowsRemoved();
    }
    RememberedRemoval removal = new RememberedRemoval(tables, kind, finder, who, now);
    long rows =
        new Revision(table, Change.Purpose.ERASE, removal)
            .inCommitsOf(BYTES_PER_COMMIT)
            .rowsRemoved();
    unidentified += removal.unidentified();
    return rows;
  }

  /** Deletes the tables' history, and then reads all that is left. */
  public Purged purge() throws IOException {
    long deleted = 0;
    for (int attempt = 1; ; attempt++) {
      deleted += tables.purge();
      Search search = new Search(subjects);
      for (Map.Entry<TableId.Kind, OpenTable> table : tables.existing().entrySet()) {
        search.through(table.getValue(), finderFor(table.getKey()));
      }
      // A merge or a checkpoint that began before the erasure may have left its file since.
      if (search.holding().isEmpty() || attempt == MAX_PURGES) {
        return new Purged(deleted, search.read(), search.holding(), search.unknown());
      }
    }
  }

  private RowFinder finderFor(TableId.Kind kind) {
    return kind == TableId.Kind.DEAD_LETTERS ? new DeadLetterFinder(subjects, versions) : subjects;
  }

  private static String location(OpenTable table) {
    return table.store().uri("").replaceFirst("/$", "");
  }
}
