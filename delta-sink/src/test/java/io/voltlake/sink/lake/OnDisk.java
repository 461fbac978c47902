package io.voltlake.sink.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.sink.commit.Refusal;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test with a lake of its own. */
public abstract class OnDisk {
  @TempDir protected Path root;
  protected TestLake lakes;

  @BeforeEach
  void openLake() {
    lakes = new TestLake(root);
  }

  @AfterEach
  void closeLake() {
    lakes.close();
  }

  protected static void assertRefused(
      ThrowingCallable call, Refusal.Reason reason, String... words) {
    assertThatThrownBy(call)
        .hasMessageContainingAll(words)
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.reason()).isEqualTo(reason));
  }
}
