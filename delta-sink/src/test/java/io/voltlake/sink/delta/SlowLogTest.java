package io.voltlake.sink.delta;

import static io.voltlake.sink.lake.TestLake.sendSingly;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.Outcome;
import io.voltlake.sink.commit.Slots;
import io.voltlake.sink.lake.OnDisk;
import io.voltlake.sink.lake.WatchedStore;
import io.voltlake.sink.storage.DiskStore;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No progress depends on a step being quick. */
class SlowLogTest extends OnDisk {
  private final AtomicLong millis = new AtomicLong();
  private final InstantSource clock = () -> Instant.ofEpochMilli(millis.get());

  private ObjectStore disk() {
    return new DiskStore(lakes.directory());
  }

  private static Outcome commit(DeltaTableLog log) throws IOException {
    return log.commit(
        new Change(
            Change.Purpose.CLAIM,
            log.state().orElseThrow().definition(),
            List.of(),
            List.of(),
            Map.of(Slots.EPOCH, 0L)));
  }

  @ParameterizedTest
  @CsvSource({"2100, 30", "3, 61000"})
  void commitsAndCheckpointsHoweverLongTheLoadTook(long entries, long millisPerRequest)
      throws IOException {
    sendSingly(lakes.guest(), 1, 1);
    for (long version = 2; version <= entries; version++) {
      Files.writeString(
          lakes.logFile(version, "json"), "{\"txn\":{\"appId\":\"a\",\"version\":1}}");
    }
    ObjectStore slow = WatchedStore.of(disk(), (method, key) -> millis.addAndGet(millisPerRequest));
    DeltaTableLog log = new DeltaTableLog(slow, clock);

    assertThat(commit(log)).isEqualTo(new Outcome.Committed(entries + 1));
    log.adopt(log.segment().writeCheckpoint(slow, 0));
    assertThat(log.segment().length()).isZero();
    assertThat(lakes.ids()).containsExactly(1L);
  }

  @Test
  void loadsThoughTheWriterCheckpointsDuringEveryRead() throws IOException {
    sendSingly(lakes.guest(), 1, 1);
    DeltaTableLog writer = new DeltaTableLog(disk(), clock);
    ObjectStore overtaken =
        WatchedStore.of(
            disk(),
            (method, key) -> {
              commit(writer);
              writer.adopt(writer.segment().writeCheckpoint(disk(), 0));
            });

    assertThat(new DeltaTableLog(overtaken, clock).state().orElseThrow().files()).hasSize(1);
  }

  @Test
  void doesNotBuildOnAnEntryThatCameBackAfterCleanUp() throws IOException {
    sendSingly(lakes.guest(), 1, 1);
    DeltaTableLog paused = new DeltaTableLog(disk(), clock);
    assertThat(paused.state().orElseThrow().version()).isOne();
    DeltaTableLog other = new DeltaTableLog(disk(), clock);
    commit(other);
    commit(other);
    other.segment().writeCheckpoint(disk(), 0);
    Files.delete(lakes.logFile(2, "json"));
    millis.addAndGet(61_000);

    assertThat(commit(paused)).isEqualTo(new Outcome.Stale());
    assertThat(commit(paused)).isEqualTo(new Outcome.Committed(4));
    assertThat(lakes.logFile(2, "json")).doesNotExist();
  }
}
