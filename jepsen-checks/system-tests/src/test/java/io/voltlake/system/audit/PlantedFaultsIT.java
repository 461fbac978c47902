package io.voltlake.system.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.audit.Audit;
import io.voltlake.check.audit.AuditReport;
import io.voltlake.check.audit.Fault;
import io.voltlake.check.bench.ExactlyOnce;
import io.voltlake.check.check.Anomaly;
import io.voltlake.check.check.Validity;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.LiveFile;
import io.voltlake.check.table.TableLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The benchmark runs through its launcher, and the audit catches harm done to what it left. */
class PlantedFaultsIT {
  @TempDir static Path directory;
  private static JsonNode results;

  @BeforeAll
  static void runTheBenchmark() throws IOException {
    Path out = directory.resolve("results.json");
    List<String> arguments = new ArrayList<>(List.of("bench", "--cases", "tenfold", "--profile"));
    arguments.addAll(List.of("--scale", "0.002", "--repeats", "1", "--warm-ups", "0"));
    arguments.addAll(
        List.of("--dir", directory.resolve("work").toString(), "--out", out.toString()));
    Child.start(
            "bench", directory.resolve("log"), Installation.command("voltlake-check", arguments))
        .awaitSuccess(Duration.ofMinutes(5));
    results = new ObjectMapper().readTree(out.toFile());
  }

  @Test
  void theBenchmarkReportsCpuAndMemory() {
    JsonNode figures = results.at("/cases/tenfold/figures");

    assertThat(results.get("valid").asBoolean()).isTrue();
    for (String figure : List.of("rows_per_s", "daemon.cpu_s", "daemon.peak_mb", "heap_mb")) {
      assertThat(figures.path("tenfold." + figure).path("median").asDouble())
          .as(figure)
          .isPositive();
    }
  }

  @Test
  void aValueChangedInTheDaemonsFileIsCaught() throws Exception {
    Path table = table("base");
    assertThat(Audit.of(TableLocation.of(table)).validity()).isEqualTo(Validity.VALID);
    Path file = table.resolve(DeltaTable.open(table).files().get(0).path());
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);

    assertThat(Audit.of(TableLocation.of(table)).faults()).contains(Fault.DAMAGED_FILE);
  }

  @Test
  void rowsThatTheLedgerHoldsAndTheTableLacksAreLost() throws Exception {
    Path table = table("tenfold");
    DeltaTable sound = DeltaTable.open(table);
    LiveFile file = sound.files().get(0);
    Files.writeString(
        table.resolve("_delta_log/%020d.json".formatted(sound.version() + 1)),
        "{\"remove\":{\"path\":\"" + file.path() + "\",\"dataChange\":false}}");

    AuditReport report = Audit.of(TableLocation.of(table));

    assertThat(report.faults()).as("%s", report).containsExactly(Fault.GAP);
    assertThat(report.count(Anomaly.LOST)).isEqualTo(file.rows().orElseThrow());
  }

  @Test
  void theBenchmarksOwnCheckCanFail() throws IOException {
    TableLocation table = TableLocation.of(table("warm_up"));

    ExactlyOnce.require(table, 4000);
    assertThatThrownBy(() -> ExactlyOnce.require(table, 4001)).hasMessageContaining("lacks 1 of");
    assertThatThrownBy(() -> ExactlyOnce.require(table, 3999)).hasMessageContaining("a wrong row");
    assertThatThrownBy(() -> ExactlyOnce.require(table, 4000, 1)).hasMessageContaining("repeats 0");
  }

  private static Path table(String stream) throws IOException {
    try (Stream<Path> runs = Files.list(directory.resolve("work"))) {
      return runs.findFirst().orElseThrow().resolve("lake").resolve(stream);
    }
  }
}
