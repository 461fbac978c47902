package io.voltlake.sink.lake;

import static io.voltlake.sink.commit.Refusal.Reason.INCOMPATIBLE;
import static io.voltlake.sink.commit.Rows.SECOND;
import static io.voltlake.sink.commit.Rows.START;
import static io.voltlake.sink.commit.Rows.sequence;
import static io.voltlake.sink.lake.TestLake.STREAM;
import static io.voltlake.sink.lake.TestLake.range;
import static io.voltlake.sink.lake.TestLake.send;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.connector.row.Block;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.Rewind;
import io.voltlake.sink.commit.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Another engine deletes rows, restores the table or puts a constraint on a column. */
class ForeignChangeTest extends OnDisk {
  private void removeFilesStartingAt(Lake lake, List<Long> firsts) throws IOException {
    lakes.commitAsStranger(
        lake.table(STREAM).refresh().files().values().stream()
            .filter(file -> firsts.contains(file.identities().minSequence()))
            .map(DataFile::path)
            .map(
                "{\"remove\":{\"path\":\"%s\",\"deletionTimestamp\":1,\"dataChange\":true}}"
                    ::formatted)
            .toArray(String[]::new));
  }

  private TableStatus status() throws IOException {
    return lakes.guest().status(STREAM).orElseThrow();
  }

  private Lake withNineRowsInThreeFiles() throws IOException {
    Lake lake = lakes.guest();
    for (long first = 1; first < 9; first += 3) {
      send(lake, sequence(first, first + 2, START));
    }
    return lake;
  }

  @ParameterizedTest
  @CsvSource({"1", "4", "7"})
  void showsDeletedRowsAsAGapAndStoresThemAgainWithNoRewind(long first) throws IOException {
    Lake lake = withNineRowsInThreeFiles();
    removeFilesStartingAt(lake, List.of(first));
    assertThat(status().gaps()).containsExactly(new Gap(0, first, first + 2, 3));

    assertThat(send(lake, sequence(1, 9, START)).stored()).isEqualTo(3);
    assertThat(lakes.ids()).isEqualTo(range(1, 9));
    assertThat(status().gaps()).isEmpty();
    assertThat(status().rewinds()).isEmpty();
  }

  @Test
  void remembersTheGapThroughLaterCommitsAndStillSeesARealRewind() throws IOException {
    removeFilesStartingAt(withNineRowsInThreeFiles(), List.of(4L, 7L));
    Lake owner = lakes.owner(1);
    Lake.await(owner.progress(STREAM));
    send(owner, sequence(10, 12, START));
    send(owner, sequence(6, 7, START));
    assertThat(status().gaps()).containsExactly(new Gap(0, 4, 5, 2), new Gap(0, 8, 9, 2));
    assertThat(status().rewinds()).isEmpty();

    send(owner, sequence(9, 13, START + 60 * SECOND));
    assertThat(status().rewinds()).extracting(Rewind::sequence).containsExactly(9L);
  }

  @Test
  void countsMoreDeletedStretchesThanTheLedgerKeepsApart() throws IOException {
    Lake lake = lakes.guest();
    Random random = new Random(1);
    TreeSet<Long> deleted = new TreeSet<>(List.of(1L, 2000L));
    random.longs(400, 1, 2000).forEach(deleted::add);
    for (boolean doomed : List.of(true, false)) {
      Rows rows = new Rows("id BIGINT");
      range(1, 2000).stream()
          .filter(id -> deleted.contains(id) == doomed)
          .forEach(id -> rows.add(id, id));
      send(lake, rows.build());
    }
    removeFilesStartingAt(lake, List.of(1L));
    assertThat(status().gaps().stream().mapToLong(Gap::rows).sum()).isEqualTo(deleted.size());

    assertThat(send(lake, sequence(1, 2000, START)).stored()).isEqualTo(deleted.size());
    assertThat(status().gaps()).isEmpty();
    assertThat(status().rewinds()).isEmpty();
  }

  private void changeIdColumn(String nullableAndMetadata) throws IOException {
    String metadata =
        Files.readAllLines(lakes.logFile(0, "json")).stream()
            .filter(line -> line.startsWith("{\"metaData\""))
            .findAny()
            .orElseThrow();
    String column = "'name':'id','type':'long',";
    lakes.commitAsStranger(
        metadata.replace(
            (column + "'nullable':true,'metadata':{}").replace("'", "\\\""),
            (column + nullableAndMetadata).replace("'", "\\\"")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'nullable':false,'metadata':{} | column id NOT NULL",
        "'nullable':true,'metadata':{'delta.invariants':'any'} | column id an invariant"
      })
  void refusesANullUntilTheConstraintIsDropped(String constraint, String words) throws IOException {
    Lake lake = lakes.guest();
    send(lake, sequence(1, 1, START));
    changeIdColumn(constraint);
    Block withNull = new Rows("id BIGINT").add(2, (Object) null).build();
    assertRefused(() -> send(lake, withNull), INCOMPATIBLE, words);
    assertRefused(() -> send(lake, new Rows().add(2).build()), INCOMPATIBLE, words);
    assertThat(lakes.table().count()).isOne();

    changeIdColumn("'nullable':true,'metadata':{}");
    assertThat(send(lake, withNull).stored()).isOne();
  }

  @Test
  void storesValuesInAColumnThatIsNotNull() throws IOException {
    Lake lake = lakes.guest();
    send(lake, sequence(1, 1, START));
    changeIdColumn("'nullable':false,'metadata':{}");
    send(lake, sequence(2, 3, START));
    assertThat(lakes.ids()).isEqualTo(range(1, 3));
  }
}
