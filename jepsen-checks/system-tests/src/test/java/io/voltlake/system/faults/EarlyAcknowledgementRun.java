package io.voltlake.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The bug that shows only in a crash. The run is too long for every build, so this class is not
 * named as an integration test. To run it:
 *
 * <pre>
 * mvn verify -pl jepsen-checks/system-tests -am -Dtest=none -Dit.test=EarlyAcknowledgementRun \
 *   -Dsurefire.failIfNoSpecifiedTests=false -Dfailsafe.failIfNoSpecifiedTests=false
 * </pre>
 */
class EarlyAcknowledgementRun {
  @Test
  void convictsASinkThatAcknowledgesBeforeItCommits(@TempDir Path directory) throws IOException {
    // The commit follows two seconds later, so that a kill always finds rows in between.
    FaultyBuild build =
        new FaultyBuild(directory)
            .submitting(
                """
                CompletableFuture.delayedExecutor(2, java.util.concurrent.TimeUnit.SECONDS)
                    .execute(() -> sound(batch));
                return CompletableFuture.completedFuture(new Receipt(0, (int) batch.rows(), 0));
                """);

    assertThat(build.convictions("--faults=kill-sink", "--time=1s"))
        .containsOnly("orders: the sink lost it", "payments: the sink lost it");
  }
}
