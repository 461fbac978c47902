package io.voltlake.sink.mirror;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.config.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Paging by text keys. Each character of a key here stands for one byte. */
class PagerTest {
  private static final Schema COLUMNS = new Schema(List.of(new Column("name", ColumnType.VARCHAR)));

  private final NavigableSet<String> keys = new TreeSet<>();

  @Test
  void readsPastAKeyThatVoltDbWouldTakeForNull() throws IOException {
    add("A", 15);
    keys.add("\\N");
    add("a", 5);

    assertThat(readAll()).isEqualTo(keys);
  }

  @Test
  void neitherSkipsNorLoopsAtKeysThatAreNotUtf8() throws IOException {
    add("A", 15);
    keys.addAll(List.of("B\200", "B\303\251", "\377"));

    assertThat(readAll()).isEqualTo(keys);
  }

  @Test
  void refusesAWholePageOfSuchKeys() {
    add("\377", 20);

    assertThatThrownBy(this::readAll).hasMessageContaining("not valid UTF-8");
  }

  private void add(String prefix, int count) {
    IntStream.range(0, count).forEach(number -> keys.add(prefix + number));
  }

  private NavigableSet<String> readAll() throws IOException {
    List<String> key = List.of("name");
    MirroredTable source = new MirroredTable(new Layout(COLUMNS.columns(), key), COLUMNS, key);
    Pager pager = new Pager(new Keys(), "t", source, new Settings(Map.of()), new byte[0]);
    NavigableSet<String> read = new TreeSet<>();
    int pages = 0;
    for (Block page = pager.next(); page.rows() > 0; page = pager.next()) {
      assertThat(++pages).isLessThan(10);
      for (int row = 0; row < page.rows(); row++) {
        read.add(new String(page.column(0).getBytes(row), ISO_8859_1));
      }
    }
    return read;
  }

  /** Takes its argument as a string, as VoltDB does. */
  private final class Keys implements Database {
    @Override
    public Position glance(String table) {
      return Position.START;
    }

    @Override
    public Position barrier(String table) {
      return Position.START;
    }

    @Override
    public Block page(String table, Schema columns, List<String> key, Block after, int rows) {
      String sent = after == null ? "" : after.column(0).getString(0);
      BlockBuilder page = new BlockBuilder(columns);
      for (String name : keys.tailSet(new String(sent.getBytes(UTF_8), ISO_8859_1), false)) {
        if (page.rows() < rows && !sent.equals("\\N")) {
          page.column(0).addBytes(name.getBytes(ISO_8859_1), 0, name.length());
          page.endRow();
        }
      }
      return page.build();
    }
  }
}
