package io.voltlake.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A fault run convicts a sink that has a bug. Each stream meets another, so one run shows two. */
class FaultySinkIT {
  @Test
  void convictsASinkThatDropsABlockOrStoresOneTwice(@TempDir Path directory) throws IOException {
    FaultyBuild build =
        new FaultyBuild(directory)
            .insert("commit/RepeatFilter", "void search\\([^{]*\\{", "if (true) { return; }")
            .submitting(
                """
                if (batch.stream().equals("payments")) {
                  return sound(batch).thenCompose(first -> sound(batch));
                } else if (orders.incrementAndGet() == 2) {
                  return CompletableFuture.completedFuture(new Receipt(0, (int) batch.rows(), 0));
                }
                return sound(batch);
                }
                private final java.util.concurrent.atomic.AtomicInteger orders =
                    new java.util.concurrent.atomic.AtomicInteger();
                {""");

    assertThat(build.convictions("--faults=none", "--time=3s"))
        .containsOnly("orders: the sink lost it", "payments: the sink stored it more than once");
  }
}
