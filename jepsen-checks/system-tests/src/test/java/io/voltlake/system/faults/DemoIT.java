package io.voltlake.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.voltlake.check.table.DeltaTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @TempDir Path dir;

  @Test
  void survivesTheKillAndLeavesATableThatMatchesVoltDb() throws IOException {
    Launch demo = Launch.of(dir, "voltlake", "demo", "--dir", dir.toString());

    Path table = dir.resolve("lake/orders");
    assertThat(demo.code()).as(demo.toString()).isZero();
    assertThat(demo.err()).contains("kill -9", "[5/5]");
    assertThat(demo.out()).contains("debit, ", "Verdict: valid", table.toString());
    assertThat(demo.leftBehind()).isEmpty();
    Matcher counts =
        Pattern.compile("(\\d+) transactions committed and (\\d+) rolled back")
            .matcher(demo.out().replace(",", ""));
    assertThat(counts.find()).isTrue();
    assertThat(Integer.parseInt(counts.group(2))).isPositive();
    assertThat(DeltaTable.open(table).longs("id"))
        .doesNotHaveDuplicates()
        .hasSize(2 * Integer.parseInt(counts.group(1)));
    assertThat(DeltaTable.open(table).txn("voltlake.epoch").orElseThrow()).isGreaterThan(1);
    assertThat(demo.out()).contains("had 8,192 customers", "the mirror equals them");
    assertThat(DeltaTable.open(dir.resolve("lake/customers")).longs("id")).doesNotContain(3L);
    assertThat(DeltaTable.open(dir.resolve("lake/customers_mirror")).longs("id"))
        .contains(3L, 8194L)
        .doesNotContain(11L, 12L)
        .hasSize(8160);
  }

  @Test
  void worksThroughKafkaIntoMinio() throws IOException {
    Launch demo =
        Launch.of(dir, "voltlake", "demo", "--dir=" + dir, "--route=kafka", "--minio", "--json");

    assertThat(demo.code()).as(demo.toString()).isZero();
    assertThat(demo.json().get("exported").asLong())
        .isEqualTo(2 * demo.json().get("committed").asLong())
        .isPositive();
    assertThat(demo.json().get("table").asText()).startsWith("s3://");
    JsonNode customers = demo.json().get("customers");
    assertThat(customers.get("mirrorRows").asLong()).isEqualTo(8160);
    assertThat(customers.get("neverExported").asLong()).isEqualTo(8160 - 2 * 164 - 2);
    assertThat(customers.get("lost").asLong()).isZero();
    assertThat(demo.leftBehind()).isEmpty();
  }
}
