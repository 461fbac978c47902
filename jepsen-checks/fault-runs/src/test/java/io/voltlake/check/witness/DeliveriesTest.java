package io.voltlake.check.witness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeliveriesTest {
  private static final ExportedRow FIRST = new ExportedRow(0, 1, 1000, 1, "débit,\t1");
  private static final ExportedRow SECOND = new ExportedRow(1, 1, 1000, 2, "");

  @TempDir Path dir;

  @Test
  void anAcknowledgementCoversOnlyItsOwnBlockOnItsOwnNode() throws IOException {
    Journal node = new Journal(dir);
    node.delivered(1, "ORDERS", FIRST);
    node.delivered(2, "ORDERS", SECOND);
    node.delivered(3, "PAYMENTS", SECOND);
    node.acknowledged(1, 5);
    node.acknowledged(3, 5);
    Journal other = new Journal(dir);
    other.delivered(2, "ORDERS", FIRST);
    other.acknowledged(2, 6);

    Deliveries orders = Deliveries.read(dir, "orders");

    assertThat(orders.delivered()).containsOnly(FIRST, SECOND);
    assertThat(orders.acknowledged()).containsOnly(FIRST);
    assertThat(orders.repeats()).isEqualTo(1);
  }

  @Test
  void aLastLineThatWasCutOffIsLeftOut() throws IOException {
    Files.writeString(dir.resolve("a.tsv"), "row\t1\tORDERS\t1\t1\t1000\t2\t\nack\t1\t17");
    Files.writeString(dir.resolve("empty.tsv"), "");

    Deliveries orders = Deliveries.read(dir, "orders");

    assertThat(orders.delivered()).containsOnly(SECOND);
    assertThat(orders.acknowledged()).isEmpty();
  }

  @Test
  void aDamagedLineIsNamed() throws IOException {
    Files.writeString(dir.resolve("a.tsv"), "ack\t1\t17\nrow\t1\tORDERS\tx\n");
    assertThatThrownBy(() -> Deliveries.read(dir, "orders")).hasMessageContaining("a.tsv, line 2");
  }
}
