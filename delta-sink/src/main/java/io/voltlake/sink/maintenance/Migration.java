package io.voltlake.sink.maintenance;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Rewrite;
import io.voltlake.sink.commit.SchemaFit;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Gives a column a type that protocol (1, 2) cannot change in place, by rewriting every file and
 * swapping them all in one commit. Old values move to the new type if it holds them all, and
 * otherwise stay in a column of their own.
 */
public final class Migration {
  private static final int MAX_ROUNDS = 20;

  private final OpenTable table;
  private final Column wanted;
  private final Map<String, NewFile> copies = new HashMap<>();

  public Migration(OpenTable table, Column wanted) {
    this.table = table;
    this.wanted = wanted;
  }

  /** Migrates the table unless it already holds the type, and says in a line what was done. */
  public String run() throws IOException {
    Schema copiedFrom = new Schema(List.of());
    for (int round = 0; round < MAX_ROUNDS; round++) {
      TableState state = table.refresh();
      Schema schema = state.definition().schema();
      Column current = find(schema);
      if (SchemaFit.holds(current.type(), wanted.type())
          || state.definition().setAside(wanted).isPresent()) {
        return "the table already takes " + wanted + "; nothing to do";
      } else if (!schema.equals(copiedFrom)) {
        copies.clear();
        copiedFrom = schema;
      }
      boolean widens = SchemaFit.holds(wanted.type(), current.type());
      if (migrate(state, current, widens)) {
        return "%s is now %s, in %d rewritten files%s"
            .formatted(
                wanted.name(),
                wanted.type(),
                state.files().size(),
                widens
                    ? ""
                    : "; its old values are in " + placeFor(current, state.definition()).name());
      }
    }
    throw new IOException(
        table.store().uri("")
            + ": the table keeps changing under the migration. Run it once the stream waits for it, with a retention.files longer than it takes.");
  }

  /**
   * Records that a release which kept no such record has set aside values of the wanted type, under
   * the usual name. Says in a line what was done.
   */
  public String recordEarlierMigration() throws IOException {
    Column aside = SchemaFit.keptAside(wanted);
    Schema schema = table.refresh().definition().schema();
    find(schema);
    if (!schema.columns().contains(aside)) {
      throw Refusal.incompatible(
          "%s: the table has no column %s. Leave out --already-set-aside."
              .formatted(table.store().uri(""), aside));
    }
    table.withCommitter(
        committer ->
            committer.setProperties(Map.of(TableDefinition.asideProperty(wanted), aside.name())));
    return "values of " + wanted + " now go to " + aside.name();
  }

  /** A new column for old values: code_varchar, or if that is taken code_varchar_2, and so on. */
  private static Column placeFor(Column old, TableDefinition table) {
    String usual = SchemaFit.keptAside(old).name();
    String name = usual;
    for (int number = 2;
        table.schema().positionOf(name) >= 0
            || table.foreignColumns().contains(name)
            || table.partitionColumns().contains(name);
        number++) {
      name = usual + "_" + number;
    }
    return new Column(name, old.type());
  }

  private Column find(Schema schema) throws Refusal {
    int position = schema.positionOf(wanted.name());
    if (position < 0 || Schema.METADATA.contains(schema.column(position))) {
      throw Refusal.incompatible(
          "%s: the stream has no column %s. The table has: %s"
              .formatted(table.store().uri(""), wanted.name(), schema));
    }
    return schema.column(position);
  }

  private boolean migrate(TableState state, Column current, boolean widens) throws IOException {
    Schema before = state.definition().schema();
    Column aside = placeFor(current, state.definition());
    if (!widens && state.constraints().notNull().contains(current.name())) {
      throw Refusal.incompatible(
          "%s: another engine made column %s NOT NULL, and old rows would have no value in it. Drop that constraint first."
              .formatted(table.store().uri(""), current.name()));
    }
    Map<String, String> properties = new HashMap<>();
    if (!widens) {
      properties.put(TableDefinition.asideProperty(current), aside.name());
      if (!aside.equals(SchemaFit.keptAside(current))) {
        // A release that knows only format 1 would put old values into the usual name's column.
        properties.put(TableDefinition.FORMAT, "2");
      }
    }
    List<Column> columns = new ArrayList<>(replace(before, current, wanted).columns());
    if (!widens) {
      columns.add(aside);
    }
    TableDefinition after = state.definition().withSchema(new Schema(columns));
    Schema oldValues = widens ? before : replace(before, current, aside);
    FileCopier copier = new FileCopier(table, state.definition(), () -> false);
    List<NewFile> added = new ArrayList<>();
    for (DataFile file : state.files().values()) {
      NewFile copy = copies.get(file.key());
      if (copy == null || copy.createdMillis() < state.vacuumHorizon()) {
        copy =
            copier.copy(
                List.of(file),
                after,
                block ->
                    new Block(
                        oldValues,
                        block.rows(),
                        IntStream.range(0, before.size()).mapToObj(block::column).toList()));
        copies.put(file.key(), copy);
      }
      added.add(copy);
    }
    return table.rewrite(
        Rewrite.migration(before, after.schema(), List.copyOf(state.files().values()), added)
            .setting(properties));
  }

  private static Schema replace(Schema schema, Column old, Column replacement) {
    return new Schema(
        schema.columns().stream()
            .map(column -> column.equals(old) ? replacement : column)
            .toList());
  }
}
