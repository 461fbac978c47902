package io.voltlake.sink.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.connector.row.Block;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A message that cannot be parsed may hold a hashed column's value anywhere. */
class HashedMessagesTest {
  private static final byte[] MISPLACED =
      "\"card 4111\",\"1750000000000000\",\"1\",\"0\",\"0\",\"1\",\"note\"".getBytes(UTF_8);

  @Test
  void putsAsideOnlyWhereTheMessageIs() throws IOException {
    try (Rig rig = new Rig(1, Map.of("stream.s0.columns.hash", "note"))) {
      rig.send("s0", 0, MISPLACED);
      rig.runSeconds(10);

      Block letter = rig.sink.batches("s0$dead_letters").get(0).blocks().get(0);
      assertThat(letter.column(letter.schema().positionOf("kafka_value")).isNull(0)).isTrue();
      assertThat(letter.column(letter.schema().positionOf("reason")).getString(0))
          .contains("value hidden")
          .doesNotContain("4111");
    }
  }

  @Test
  void haltsWithoutQuotingIt() throws IOException {
    try (Rig rig = new Rig(1, Map.of("stream.s0.columns.hash", "note", "kafka.on.error", "halt"))) {
      rig.send("s0", 0, MISPLACED);
      rig.runSeconds(10);

      assertThat(rig.faults.get("s0"))
          .hasMessageContaining("value hidden")
          .hasMessageNotContaining("4111");
    }
  }
}
