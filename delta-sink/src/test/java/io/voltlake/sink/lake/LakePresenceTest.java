package io.voltlake.sink.lake;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import io.voltlake.sink.storage.ObjectStore;
import org.junit.jupiter.api.Test;

class LakePresenceTest {
  private Runnable duringListing = () -> {};

  /** Its store lists nothing. */
  private final LakePresence presence =
      new LakePresence(
          Reflection.newProxy(
              ObjectStore.class,
              (store, method, arguments) -> {
                duringListing.run();
                return "/lake";
              }));

  @Test
  void aListingThatMissesTheFirstTableAsItIsSavedIsNoLostLake() {
    duringListing = presence::sawTable;

    assertThatCode(presence::check).doesNotThrowAnyException();
    assertThatThrownBy(presence::check).hasMessageContaining("the whole lake was removed");
  }
}
