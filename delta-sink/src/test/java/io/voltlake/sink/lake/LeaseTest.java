package io.voltlake.sink.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.commit.Role;
import io.voltlake.sink.storage.DiskStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaseTest {
  private static final Duration LENGTH = Duration.ofSeconds(10);

  @TempDir Path root;
  private final AtomicLong nanos = new AtomicLong();

  private Lease stepped(String holderId) throws IOException {
    Lease lease = new Lease(new DiskStore(root), LENGTH, holderId, nanos::get);
    lease.step();
    return lease;
  }

  private void pass(int seconds, Lease... running) throws IOException {
    for (int second = 0; second < seconds; second++) {
      nanos.addAndGet(TimeUnit.SECONDS.toNanos(1));
      for (Lease lease : running) {
        lease.step();
      }
    }
  }

  private static long epoch(Lease lease) {
    return lease.held().map(Role.Owner::epoch).orElse(0L);
  }

  @Test
  void passesOnlyAfterAWholeLeaseOfSilenceAndTheSleeperStandsDown() throws IOException {
    Lease writer = stepped("a");
    Lease standby = stepped("b");
    pass(61, writer, standby);
    pass(9, standby);
    assertThat(List.of(epoch(writer), epoch(standby))).containsExactly(1L, 0L);

    pass(1, standby);
    assertThat(epoch(standby)).isEqualTo(2);
    pass(30, writer, standby);
    assertThat(List.of(epoch(writer), epoch(standby))).containsExactly(0L, 2L);
  }

  @Test
  void passesAtOnceWhenReleased() throws IOException {
    stepped("a").release();

    assertThat(epoch(stepped("b"))).isEqualTo(2);
  }

  @Test
  void passesAtOnceToTheProcessThatHasTheDeadHoldersHolderId() throws IOException {
    stepped("a");

    assertThat(epoch(stepped("a"))).isEqualTo(2);
  }

  @Test
  void outbidsATableWhenTheLeaseObjectsWereLost() throws IOException {
    Lease lease = stepped("a");
    lease.outrankedBy(7);
    lease.step();

    assertThat(epoch(lease)).isEqualTo(8);
  }
}
