package io.voltlake.sink.privacy;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.columns.HashRecord;
import io.voltlake.sink.columns.Hasher;
import io.voltlake.sink.columns.ValueText;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.config.SettingsException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values to erase, as each table may hold them: in clear under any type, or hashed. */
final class Subjects implements RowFinder {
  private final String column;
  private final List<String> values;
  private final Set<String> holders;
  private final Map<String, List<Integer>> hashes = new HashMap<>();
  private final Map<ColumnType, Map<String, List<Integer>>> texts = new EnumMap<>(ColumnType.class);
  private final ColumnType type;
  private final BitSet found = new BitSet();

  /** {@code table} is the stream's own, or its mirror if it has no other. */
  Subjects(String column, List<String> values, TableDefinition table, Optional<Hasher> hasher) {
    this.column = column;
    this.values = values;
    this.holders = table.columnsHolding(column);
    Optional<ColumnType> hashed = HashRecord.of(table).typeOf(column);
    int position = table.schema().positionOf(column);
    if (position < 0 || Schema.METADATA.contains(table.schema().column(position))) {
      throw new SettingsException(
          "--where: the table has no column %s of its own. It has: %s"
              .formatted(
                  column,
                  table.schema().columns().stream()
                      .filter(each -> !Schema.METADATA.contains(each))
                      .map(Column::name)
                      .collect(Collectors.joining(", "))));
    } else if (hashed.isPresent() && hasher.isEmpty()) {
      throw new SettingsException(
          "column " + column + " is hashed, so erasing by it needs hash.key.");
    }
    this.type = hashed.orElse(table.schema().column(position).type());
    for (int i = 0; i < values.size(); i++) {
      Optional<String> text = ValueText.parse(type, values.get(i));
      if (text.isEmpty() && hashed.isEmpty() && holders.size() == 1) {
        throw new SettingsException(
            "value number %d is not a %s, as column %s is. A spreadsheet may have changed it."
                .formatted(i + 1, type, column));
      } else if (hashed.isPresent()) {
        String hash = hasher.orElseThrow().hash(text.orElse(values.get(i)));
        hashes.computeIfAbsent(hash, any -> new ArrayList<>()).add(i);
      }
    }
  }

  String column() {
    return column;
  }

  /** The places in the list, from 1, of the values that no row seen so far has had. */
  List<Integer> notFound() {
    return IntStream.range(0, values.size())
        .filter(i -> !found.get(i))
        .mapToObj(i -> i + 1)
        .toList();
  }

  /** Whether some text, such as a CSV field or a bound in the log, is one of the values. */
  boolean includes(String text) {
    return note(textsOf(ColumnType.VARCHAR).get(text))
        || ValueText.parse(type, text).filter(plain -> note(textsOf(type).get(plain))).isPresent();
  }

  @Override
  public Schema columnsOf(TableDefinition table) {
    return new Schema(
        table.schema().columns().stream().filter(each -> holders.contains(each.name())).toList());
  }

  @Override
  public BitSet rowsIn(Block block) {
    BitSet rows = new BitSet();
    for (String name : holders) {
      int position = block.schema().positionOf(name);
      if (position >= 0) {
        ColumnVector stored = block.column(position);
        Map<String, List<Integer>> wanted = textsOf(stored.type());
        for (int row = 0; row < block.rows(); row++) {
          if (!stored.isNull(row) && note(wanted.get(ValueText.of(stored, row)))) {
            rows.set(row);
          }
        }
      }
    }
    return rows;
  }

  private boolean note(@Nullable List<Integer> matched) {
    if (matched != null) {
      matched.forEach(found::set);
    }
    return matched != null;
  }

  private Map<String, List<Integer>> textsOf(ColumnType stored) {
    return texts.computeIfAbsent(
        stored,
        any -> {
          Map<String, List<Integer>> all = new HashMap<>();
          for (int i = 0; i < values.size(); i++) {
            Optional<String> text = ValueText.parse(stored, values.get(i));
            if (text.isPresent()) {
              all.computeIfAbsent(text.get(), absent -> new ArrayList<>()).add(i);
            }
          }
          if (stored == ColumnType.VARCHAR) {
            all.putAll(hashes);
          }
          return all;
        });
  }
}
