package io.voltlake.sink.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DeletionVector;
import io.voltlake.sink.commit.Rows.Id;
import io.voltlake.sink.parquet.Compression;
import io.voltlake.sink.parquet.ParquetFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Follows one table's log entry by entry, with a parser of its own. It checks what holds for every
 * table, and shows each commit to the invariants that actors add.
 */
final class TableHistory implements Bucket.Watcher {
  /**
   * A data file's {@code add} action, and its rows: their integers and text, without nulls or
   * marked rows.
   */
  record File(JsonNode add, List<Map<String, Object>> rows) {}

  /**
   * One version of the table.
   *
   * @param purpose as our commits state it, or "" for another engine's
   * @param files the live files, by path
   */
  record Commit(
      long version,
      String purpose,
      List<JsonNode> actions,
      JsonNode metadata,
      Map<String, Long> slots,
      Map<String, File> files) {
    List<Map<String, Object>> rows() {
      return files.values().stream().flatMap(file -> file.rows().stream()).toList();
    }
  }

  static final ObjectMapper JSON = new ObjectMapper();

  private static final Commit NO_TABLE =
      new Commit(-1, "", List.of(), JSON.missingNode(), Map.of(), Map.of());
  private static final Map<String, ColumnType> TYPES =
      Map.of(
          "boolean",
          ColumnType.BOOLEAN,
          "byte",
          ColumnType.TINYINT,
          "integer",
          ColumnType.INTEGER,
          "long",
          ColumnType.BIGINT,
          "timestamp",
          ColumnType.TIMESTAMP,
          "string",
          ColumnType.VARCHAR);

  private final World world;
  private final String directory;
  private final Pattern entryKey;
  private final List<Commit> commits = new ArrayList<>();
  private final List<Consumer<Commit>> invariants = new ArrayList<>();
  private long claimedEpoch;

  TableHistory(World world, String directory) {
    this.world = world;
    this.directory = directory;
    this.entryKey = Pattern.compile(Pattern.quote(directory) + "/_delta_log/(\\d+)\\.json");
    world.bucket.watch(this);
  }

  /** Adds a check of each commit, which reports through {@link World#require}. */
  void onCommit(Consumer<Commit> invariant) {
    invariants.add(invariant);
  }

  Commit latest() {
    return at(commits.size() - 1);
  }

  Commit at(long version) {
    return version < 0 || version >= commits.size() ? NO_TABLE : commits.get((int) version);
  }

  @Override
  public void created(String key, byte[] content, long authorsEpoch) {
    Matcher entry = entryKey.matcher(key);
    if (!entry.matches()) {
      return;
    } else if (Long.parseLong(entry.group(1)) != commits.size()) {
      world.count("a sleeper took a cleaned version"); // No reader gets to it.
      return;
    }
    world.require(
        authorsEpoch == 0 || authorsEpoch >= claimedEpoch, "zombie: an earlier owner committed");
    claimedEpoch = Math.max(claimedEpoch, authorsEpoch);
    try {
      commits.add(parse(content));
    } catch (IOException e) {
      world.require(false, "lost: a committed file cannot be read: " + e.getMessage());
      return;
    }
    world.require(
        ledgerKey().isEmpty() || world.bucket.get(ledgerKey()).isPresent(),
        "lost: a commit points to a deleted ledger");
    world.count("a commit to " + (latest().purpose().isEmpty() ? "meddle" : latest().purpose()));
    invariants.forEach(invariant -> invariant.accept(latest()));
  }

  private Commit parse(byte[] entry) throws IOException {
    List<JsonNode> actions = new ArrayList<>();
    JsonNode metadata = latest().metadata();
    String purpose = "";
    for (String line : new String(entry, UTF_8).lines().toList()) {
      JsonNode action = JSON.readTree(line);
      actions.add(action);
      metadata = action.has("metaData") ? action.get("metaData") : metadata;
      purpose += action.at("/commitInfo/operationParameters/purpose").asText();
    }
    Map<String, Long> slots = new TreeMap<>(latest().slots());
    Map<String, File> files = new LinkedHashMap<>(latest().files());
    // A file that gets a new deletion vector is both removed and added.
    for (JsonNode action :
        actions.stream().sorted(Comparator.comparing(each -> each.has("add"))).toList()) {
      if (action.has("add")) {
        files.put(action.at("/add/path").asText(), read(action.get("add"), metadata));
      } else if (action.has("remove")) {
        File removed = files.remove(action.at("/remove/path").asText());
        world.require(removed != null, "duplicate: a dead file was replaced");
      } else if (action.has("txn")) {
        slots.put(action.at("/txn/appId").asText(), action.at("/txn/version").asLong());
      }
    }
    return new Commit(commits.size(), purpose, actions, metadata, slots, files);
  }

  private File read(JsonNode add, JsonNode metadata) throws IOException {
    List<Column> columns = new ArrayList<>();
    for (JsonNode field : JSON.readTree(metadata.get("schemaString").asText()).get("fields")) {
      if (TYPES.containsKey(field.get("type").asText())) {
        columns.add(new Column(field.get("name").asText(), TYPES.get(field.get("type").asText())));
      }
    }
    List<Map<String, Object>> rows = new ArrayList<>();
    ParquetFiles files = new ParquetFiles(world.bucket.reliable().at(directory), Compression.NONE);
    DeletionVector vector = JSON.treeToValue(add.get("deletionVector"), DeletionVector.class);
    DataFile file =
        new DataFile(add.get("path").asText(), null, add.get("size").asLong(), 0, 0, null, vector);
    files.read(
        file,
        new Schema(columns),
        range -> true,
        block -> {
          for (int row = 0; row < block.rows(); row++) {
            rows.add(valuesOf(block, row));
          }
        });
    BitSet marked = vector == null ? new BitSet() : files.readDeletionVector(file);
    return new File(
        add,
        IntStream.range(0, rows.size())
            .filter(row -> !marked.get(row))
            .mapToObj(rows::get)
            .toList());
  }

  private static Map<String, Object> valuesOf(Block block, int row) {
    Map<String, Object> values = new TreeMap<>();
    for (int position = 0; position < block.schema().size(); position++) {
      Column column = block.schema().column(position);
      if (!block.column(position).isNull(row)) {
        values.put(
            column.name(),
            column.type() == ColumnType.VARCHAR
                ? block.column(position).getString(row)
                : (Object) block.column(position).getLong(row));
      }
    }
    return values;
  }

  static Id idOf(Map<String, Object> row) {
    return new Id(
        (Long) row.get("volt_partition_id"),
        (Long) row.get("volt_export_sequence_number"),
        (Long) row.get("volt_export_timestamp"));
  }

  private String ledgerKey() {
    Long id = latest().slots().get("voltlake.ledger");
    return id == null ? "" : directory + "/_voltlake/ledger/" + id + ".json";
  }

  @Override
  public void deleted(String key) {
    if (key.startsWith(directory + "/")) {
      world.require(
          !latest().files().containsKey(key.substring(directory.length() + 1))
              && !key.equals(ledgerKey()),
          "lost: a live file was deleted");
    }
  }
}
