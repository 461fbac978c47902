package io.voltlake.sink.delta;

import static io.voltlake.sink.lake.TestLake.send;
import static io.voltlake.sink.lake.TestLake.sendSingly;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.Outcome;
import io.voltlake.sink.commit.Rows;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.OnDisk;
import io.voltlake.sink.lake.WatchedStore;
import io.voltlake.sink.storage.DiskStore;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class StandaloneWriterTest extends OnDisk {
  @Test
  void addsAColumnWithoutReadingTheLogAgain() throws IOException {
    List<String> requests = new CopyOnWriteArrayList<>();
    Lake lake =
        lakes.owner(
            1,
            WatchedStore.of(
                new DiskStore(root), (method, key) -> requests.add(method + " " + key)));
    sendSingly(lake, 1, 20);
    requests.clear();

    send(lake, new Rows("id BIGINT", "note VARCHAR").add(21, 21, "new").build());

    assertThat(requests)
        .filteredOn(request -> request.contains(LogFiles.DIRECTORY))
        .containsExactly("putIfAbsent " + LogFiles.entry(21), "read " + LogFiles.entry(20));
    assertThat(lakes.logFile(21, "json")).content().contains("\"readVersion\":20,");
    assertThat(lakes.column("note")).endsWith("new");
  }

  @Test
  void stillHasTheLibraryRefuseANewTypeOverOldFiles() throws IOException {
    send(lakes.guest(), new Rows("id BIGINT").add(1, 1).build());
    DeltaTableLog log = new DeltaTableLog(new DiskStore(lakes.directory()), InstantSource.system());
    Schema retyped = new Rows("id VARCHAR").add(1, "x").build().schema();
    TableDefinition after = log.state().orElseThrow().definition().withSchema(retyped);

    assertThat(log.commit(new Change(Change.Purpose.APPEND, after, List.of(), List.of(), Map.of())))
        .isInstanceOfSatisfying(
            Outcome.Unknown.class,
            refused -> assertThat(refused.cause()).hasMessageContaining("incompatible schema"));
  }
}
