package io.voltlake.sink.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.cut.CutStatus;
import io.voltlake.sink.cut.ExportStatistics;
import io.voltlake.sink.cut.ExportStatistics.Replica;
import io.voltlake.sink.cut.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the monitor makes of VoltDB's statistics and of the cuts. */
class BacklogTest {
  private Instant now = Instant.ofEpochSecond(1000);
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Monitor monitor = new Monitor(registry, new Settings(Map.of()), () -> now);

  @BeforeEach
  void becomeWriter() {
    monitor.becameWriter(1);
  }

  @Test
  void aStreamThatCommitsButTrailsVoltDbIsBehindWithOneFreshnessEverywhere() {
    monitor.committed("orders", 1, 0, Duration.ZERO, Optional.of(Duration.ofSeconds(2)));
    report(500, 960);

    assertThat(stream().path("state").asText()).isEqualTo("behind");
    assertThat(stream().path("backlogRows").asLong()).isEqualTo(500);
    assertThat(stream().path("freshnessSeconds").asDouble()).isEqualTo(40);
    assertThat(registry.scrape().lines())
        .contains(
            "voltlake_behind{stream=\"orders\"} 1.0",
            "voltlake_backlog_rows{stream=\"orders\"} 500.0",
            "voltlake_backlog_seconds{stream=\"orders\"} 40.0",
            "voltlake_freshness_seconds{stream=\"orders\"} 40.0");
    report(0, 1000);
    assertThat(stream().path("state").asText()).isEqualTo("flowing");
  }

  @Test
  void theDefaultFlushIntervalAndBatchDelayTogetherAreNotBehind() {
    monitor.committed("orders", 1, 0, Duration.ZERO, Optional.of(Duration.ofMillis(10_500)));
    report(0, 1000);

    assertThat(stream().path("state").asText()).isEqualTo("flowing");
  }

  @Test
  void aBurstAfterAQuietHourIsNotAnHourOld() {
    report(0, 1000);
    now = now.plusSeconds(3600);
    report(0, 1000);
    now = now.plusSeconds(1);
    report(9, 1000);

    assertThat(stream().path("backlogSeconds").asDouble()).isEqualTo(1);
  }

  @Test
  void aBacklogInKafkaIsBehindTooButOnlyWithTheConnection() {
    monitor.committed("orders", 1, 0, Duration.ZERO, Optional.of(Duration.ofSeconds(40)));
    assertThat(stream().path("state").asText()).isEqualTo("flowing");
    report(0, 1000);
    assertThat(stream().path("state").asText()).isEqualTo("behind");

    monitor.voltFailed("away");

    assertThat(stream().path("backlogRows").isNull()).isTrue();
    assertThat(monitor.status().at("/volt/error").asText()).isEqualTo("away");
  }

  @Test
  void aStalledCutIsOverdueAndNamesItsStreamUntilTheDaemonStandsBy() {
    Cut cut = new Cut(4, now, Instant.EPOCH, true, true, List.of());
    monitor.cuts(
        new CutStatus(Optional.of(cut), Map.of("orders", "stuck"), Optional.empty(), 0),
        Duration.ofSeconds(10));
    now = now.plusSeconds(70);

    assertThat(monitor.status().at("/nextCut/heldBy/orders").asText()).isEqualTo("stuck");
    assertThat(registry.scrape().lines())
        .contains(
            "voltlake_cut_overdue_seconds 60.0",
            "voltlake_complete_through_timestamp_seconds 1000.0");
    monitor.becameStandby(2);
    assertThat(registry.scrape().lines()).contains("voltlake_cut_overdue_seconds NaN");
  }

  /** The replica that does not deliver hears of acknowledgements late, and must not count. */
  private void report(long pending, long lastAcknowledgedSecond) {
    Source source = new Source("orders", 0);
    long clock = now.toEpochMilli() * 1000;
    long acknowledged = lastAcknowledgedSecond * 1_000_000;
    monitor.voltAnswered(
        new ExportStatistics(
            0,
            List.of(
                new Replica(
                    source, "lake", 0, clock, 900, pending, clock, acknowledged, true, false),
                new Replica(source, "lake", 1, clock, 900, 900, clock, 0, false, false))));
  }

  private JsonNode stream() {
    return monitor.status().at("/streams/0");
  }
}
