package io.voltlake.sink.server;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PatienceTest {
  @Test
  void growsUntilASlowCommitFitsAndReturnsAfterAQuickOne() {
    Patience patience = new Patience(ofSeconds(30));
    patience.waited("slow", ofSeconds(30), ofSeconds(30));
    patience.waited("slow", ofSeconds(60), ofSeconds(60));
    patience.waited("slow", ofSeconds(120), ofSeconds(100));
    assertThat(patience.of("slow")).isEqualTo(ofSeconds(120));
    assertThat(patience.of("other")).isEqualTo(ofSeconds(30));

    patience.waited("slow", ofSeconds(120), ofSeconds(1));
    assertThat(patience.of("slow")).isEqualTo(ofSeconds(30));
  }
}
