package io.voltlake.sink.columns;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Ledger;
import io.voltlake.sink.commit.Masking;
import io.voltlake.sink.commit.Partitioning;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.config.Setting;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.config.Spelling;
import io.voltlake.sink.text.Relation;
import io.voltlake.sink.text.SchemaHistory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hashes one stream's columns, and refuses rows from which a value could leak. */
public final class ColumnRules implements Masking {
  private static final Logger LOG = LoggerFactory.getLogger(ColumnRules.class);

  /** The table property that lists the excluded columns that have arrived at some time. */
  private static final String EXCLUDED = "voltlake.excluded";

  private final String stream;
  private final Settings settings;
  private final Set<String> excluded;
  private final Set<String> hashed;
  private final Optional<Hasher> hasher;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private @Nullable List<Relation> declared;

  public ColumnRules(String stream, Settings settings) {
    this.stream = stream;
    this.settings = settings.forStream(stream);
    this.excluded = ColumnSettings.names(this.settings, ColumnSettings.EXCLUDE);
    this.hashed = ColumnSettings.names(this.settings, ColumnSettings.HASH);
    this.hasher = Hasher.of(settings);
  }

  @Override
  public Optional<String> whyRefused(TableDefinition table) {
    return hasher.flatMap(HashRecord.of(table)::whyNot);
  }

  @Override
  public TableDefinition begin(TableDefinition table, Ledger ledger) {
    if (hashed.isEmpty() || hasher.isEmpty()) {
      return table;
    }
    TableDefinition next = table;
    for (Column column : table.schema().columns()) {
      if (hashed.contains(column.name())
          && !HashRecord.of(table).hashed().contains(column.name())) {
        next =
            HashRecord.withClear(
                HashRecord.withHashed(next, column, hasher.get()), column.name(), ledger);
      }
    }
    Set<String> clear = HashRecord.of(next).clear();
    if (!clear.isEmpty()) {
      warnOnce(HashRecord.remainsInClear(stream, clear));
    }
    return next;
  }

  @Override
  public TableDefinition admit(TableDefinition table, Schema arriving) throws Refusal {
    for (String name : HashRecord.of(table).hashed()) {
      if (arriving.positionOf(name) >= 0 && !hashed.contains(name) && !excluded.contains(name)) {
        throw refusal(
            "the table holds column %s hashed, and this process would store it in clear. Add it to columns.hash, and set hash.key."
                .formatted(name));
      }
    }
    if (hashed.isEmpty() && excluded.isEmpty()) {
      return table;
    }
    Optional<String> contradiction =
        ColumnLists.contradiction(settings, ColumnLists.primaryKey(stream, declared()));
    if (contradiction.isPresent()) {
      throw refusal(contradiction.get());
    }
    Set<String> seen = excludedSoFar(table.properties());
    checkNames(table, arriving);
    TableDefinition next = table;
    for (Column column : arriving.columns()) {
      if (excluded.contains(column.name())) {
        next =
            seen.add(column.name())
                ? next.withProperties(Map.of(EXCLUDED, String.join(",", seen)))
                : next;
      } else if (hashed.contains(column.name())) {
        checkHashable(table, column.name());
        next = HashRecord.withHashed(next, column, hasher.orElseThrow());
      }
    }
    return next;
  }

  /** Refuses rows of these columns if a name in either list looks mistyped. */
  public void checkNames(TableDefinition table, Schema arriving) throws Refusal {
    Set<String> seen = excludedSoFar(table.properties());
    for (Setting<Set<String>> list : ColumnLists.BOTH) {
      for (String name : settings.find(list).orElse(Set.of())) {
        if (!name.endsWith(ColumnSettings.OPTIONAL)
            && !seen.contains(name)
            && arriving.positionOf(name) < 0
            && table.schema().positionOf(name) < 0) {
          unmatched(list, name, arriving);
        }
      }
    }
  }

  /**
   * A name that no column of this stream has ever had. It may be innocent: a shared list serves
   * other streams too, and earlier releases kept no record of an excluded column that was later
   * dropped. So it stops the stream if a column is spelt nearly alike, or if it is this stream's
   * own to hash.
   */
  private void unmatched(Setting<Set<String>> list, String name, Schema arriving) throws Refusal {
    boolean own = ColumnLists.isOwn(settings, stream, list);
    if (ColumnLists.columns(declared(), relation -> !own || relation.name().equals(stream))
        .contains(name)) {
      return;
    }
    List<String> inClear =
        arriving.columns().stream()
            .skip(Schema.METADATA.size())
            .map(Column::name)
            .filter(column -> !excluded.contains(column) && !hashed.contains(column))
            .toList();
    String problem = ColumnLists.noSuchColumn(list.key(), name, inClear);
    if ((own && list.equals(ColumnSettings.HASH))
        || inClear.stream().anyMatch(column -> areAlike(name, column))) {
      throw refusal("no row is stored, since a mistyped name would leak a column. " + problem);
    }
    warnOnce(problem);
  }

  /** Two edits turn pin into id, so a short name must also keep most of its letters. */
  private static boolean areAlike(String name, String column) {
    long shared = name.chars().filter(letter -> column.indexOf(letter) >= 0).count();
    return 2 * shared > name.length() && Spelling.typoOf(name, List.of(column)).isPresent();
  }

  private void checkLayout(TableDefinition table, String name) throws Refusal {
    Partitioning layout = table.partitioning();
    if (layout.source().equals(name) && layout.unit() != Partitioning.Unit.VALUE) {
      throw refusal(
          "partition.by=%s would write the hashed column %s into directory names. Set another partition.by; if the table exists, also another table.name."
              .formatted(layout.text(), name));
    }
  }

  private void checkHashable(TableDefinition table, String name) throws Refusal {
    checkLayout(table, name);
    int position = table.schema().positionOf(name);
    if (position >= 0 && table.schema().column(position).type() != ColumnType.VARCHAR) {
      throw refusal(
          "column %s cannot hold a hash, so this stream waits, and %s"
              .formatted(
                  table.schema().column(position),
                  HashRecord.remainsInClear(stream, Set.of(name))));
    }
  }

  @Override
  public Schema mask(Schema arriving) {
    return hashed.isEmpty() ? arriving : Hasher.hashed(arriving, hashed);
  }

  @Override
  public Block mask(Block arriving) {
    return hashed.isEmpty() ? arriving : hasher.orElseThrow().hash(arriving, hashed);
  }

  private List<Relation> declared() {
    if (declared == null) {
      try {
        declared = SchemaHistory.load(settings).relations();
      } catch (SettingsException unreadable) {
        // The direct route needs no DDL, and the routes that do report this themselves.
        LOG.debug("Column names are checked without the DDL", unreadable);
        declared = List.of();
      }
    }
    return declared;
  }

  private void warnOnce(String text) {
    if (warned.add(text)) {
      LOG.warn("{}: {}", stream, text);
    }
  }

  private Refusal refusal(String reason) {
    return Refusal.incompatible("stream " + stream + ": " + reason);
  }

  /** Refuses to hash a table's stored rows under a mistyped name, or where a path would leak. */
  public void checkStored(TableDefinition table) throws Refusal {
    for (String name : settings.find(ColumnSettings.HASH).orElse(Set.of())) {
      checkLayout(table, ColumnSettings.plain(name));
      if (!name.endsWith(ColumnSettings.OPTIONAL) && table.schema().positionOf(name) < 0) {
        unmatched(ColumnSettings.HASH, name, table.schema());
      }
    }
  }

  /** A stream with every column that its table has stored or left out. Only the names are right. */
  public static Relation everSeen(String stream, Schema table, Map<String, String> properties) {
    List<Column> columns = new ArrayList<>(table.columns());
    excludedSoFar(properties).forEach(name -> columns.add(new Column(name, ColumnType.VARCHAR)));
    return new Relation(stream, Relation.Kind.STREAM, columns, List.of(), null, true, Set.of());
  }

  private static Set<String> excludedSoFar(Map<String, String> properties) {
    Set<String> names = new TreeSet<>(List.of(properties.getOrDefault(EXCLUDED, "").split(",")));
    names.remove("");
    return names;
  }
}
