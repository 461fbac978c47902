package io.voltlake.sink.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Rewind;
import io.voltlake.sink.commit.Sink;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.lake.TableStatus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MonitorTest {
  private static final Refusal DOWN = new Refusal(Refusal.Reason.UNAVAILABLE, "the store is down");

  private Instant now = Instant.ofEpochSecond(1000);
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Monitor monitor = new Monitor(registry, new Settings(Map.of()), () -> now);

  @BeforeEach
  void becomeWriter() {
    monitor.becameWriter(7);
  }

  @Test
  void remembersTheLastTwoMinutesOfEachStream() throws IOException {
    for (int second = 0; second < 130; second++) {
      commit("orders");
      monitor.sample();
      now = now.plusSeconds(1);
    }
    monitor.failed("orders", DOWN);
    monitor.sample();

    JsonNode points = new ObjectMapper().readTree(monitor.history().toString()).get("orders");
    assertThat(points).hasSize(120);
    assertThat(points.get(0).toString()).startsWith("[1011000,120,1.5,0.0");
    assertThat(points.get(119)).hasToString("[1130000,1300,1.5,null]");
    monitor.becameStandby(8);
    assertThat(monitor.history()).isEmpty();
  }

  @Test
  void countsWhatWasCommittedAndWhatTheTableHolds() {
    commit("orders");
    commit("orders");
    commit("orders$dead_letters");
    monitor.changed(table("orders", 7));
    monitor.changed(table("orders$dead_letters", 7));

    assertThat(registry.scrape().lines())
        .contains(
            "voltlake_writer 1.0",
            "voltlake_epoch 7.0",
            "voltlake_rows_total{stream=\"orders\"} 20.0",
            "voltlake_repeats_total{stream=\"orders\"} 4.0",
            "voltlake_commit_seconds_bucket{stream=\"orders\",le=\"0.025\"} 0",
            "voltlake_commit_seconds_bucket{stream=\"orders\",le=\"0.05\"} 2",
            "voltlake_freshness_seconds{stream=\"orders\"} 1.5",
            "voltlake_gaps{stream=\"orders\"} 2.0",
            "voltlake_gap_rows{stream=\"orders\"} 6.0",
            "voltlake_rewinds{stream=\"orders\"} 2.0",
            "voltlake_unsettled_rewinds{stream=\"orders\"} 1.0",
            "voltlake_rewind_rows{stream=\"orders\"} 40.0",
            "voltlake_live_files{stream=\"orders\"} 3.0",
            "voltlake_dead_letters{stream=\"orders\"} 500.0");
    assertThat(monitor.status().get("streams")).hasSize(1);
  }

  @Test
  void aStreamThatKeepsFailingIsStuckUntilItCommits() {
    monitor.failed("orders", DOWN);
    assertThat(state()).isEqualTo("retrying");
    now = now.plusSeconds(60);
    monitor.failed("orders", DOWN);
    assertThat(state()).isEqualTo("stuck");
    assertThat(registry.scrape().lines())
        .contains(
            "voltlake_stuck{stream=\"orders\"} 1.0",
            "voltlake_waiting_seconds{stream=\"orders\"} 60.0",
            "voltlake_last_error_timestamp_seconds{stream=\"orders\"} 1060.0",
            "voltlake_errors_total{reason=\"unavailable\",stream=\"orders\"} 2.0");

    commit("orders");
    assertThat(state()).isEqualTo("flowing");
    now = now.plusSeconds(3600);
    assertThat(state()).isEqualTo("idle");
    assertThat(monitor.status().at("/streams/0/lastError/message").asText())
        .isEqualTo("the store is down");
  }

  @Test
  void aCommitThatNeverAnswersIsStuckToo() {
    CompletableFuture<Receipt> answer = new CompletableFuture<>();
    Sink hanging =
        new Sink() {
          @Override
          public CompletableFuture<Receipt> submit(Batch batch) {
            return answer;
          }

          @Override
          public CompletableFuture<Map<String, Long>> progress(String stream) {
            return new CompletableFuture<>();
          }
        };

    assertThat(monitor.watch(hanging).submit(new Batch("ORDERS", List.of(), Map.of(), 0)))
        .isSameAs(answer);
    now = now.plusSeconds(60);
    assertThat(monitor.stuckStreams()).containsExactly("orders");
    answer.complete(new Receipt(1, 0, 0));
    assertThat(monitor.stuckStreams()).isEmpty();
  }

  @Test
  void rowsThatNeedAnOperatorAreStuckAtOnceWhateverElseHappensToTheTable() {
    monitor.failed("orders", Refusal.incompatible("id is now BIGINT"));
    monitor.changed(table("orders", 7));

    assertThat(state()).isEqualTo("stuck");
  }

  @Test
  void aFailedClaimIsOverOnceTheTableIsClaimed() {
    monitor.changed(table("orders", 6));
    monitor.failed("orders", DOWN);
    monitor.changed(table("orders", 6));
    assertThat(state()).isEqualTo("retrying");
    monitor.changed(table("orders", 7));
    assertThat(state()).isEqualTo("idle");
  }

  @Test
  void aSourcesHaltOutlastsCommitsAndEndsWhenItSaysSo() {
    monitor.sourceHealth("orders", Optional.of(Refusal.incompatible("the topic was recreated")));
    monitor.sourceHealth("*", Optional.of(DOWN));
    commit("orders");
    now = now.plusSeconds(60);
    assertThat(monitor.stuckStreams()).containsExactly("(kafka)", "orders");

    monitor.sourceHealth("orders", Optional.empty());
    monitor.sourceHealth("*", Optional.empty());
    assertThat(monitor.stuckStreams()).isEmpty();
    assertThat(registry.scrape()).doesNotContain("(kafka)");
  }

  @Test
  void aStandbyHasNoStreamsToBePagedAbout() {
    monitor.failed("orders", Refusal.incompatible("id is now BIGINT"));
    monitor.becameStandby(8);
    monitor.failed("orders", new Refusal(Refusal.Reason.NOT_WRITER, "ask the writer"));

    assertThat(monitor.status().get("streams")).isEmpty();
    assertThat(registry.scrape()).contains("voltlake_writer 0.0").doesNotContain("orders");
    monitor.becameWriter(9);
    commit("orders");
    assertThat(registry.scrape()).contains("voltlake_rows_total{stream=\"orders\"} 10.0");
  }

  @Test
  void namesStayTextAndTheirNumberIsBounded() {
    monitor.failed("a\"} 1\n", DOWN);
    assertThat(registry.scrape()).contains("voltlake_stuck{stream=\"a\\\"} 1\\n\"} 0.0");

    IntStream.range(0, Monitor.MAX_STREAMS + 50).forEach(i -> monitor.failed("s" + i, DOWN));
    assertThat(monitor.status().get("streams")).hasSize(Monitor.MAX_STREAMS + 1);
  }

  private String state() {
    return monitor.status().at("/streams/0/state").asText();
  }

  private void commit(String stream) {
    monitor.committed(stream, 10, 2, Duration.ofMillis(30), Optional.of(Duration.ofMillis(1500)));
  }

  private TableStatus table(String name, long epoch) {
    return new TableStatus(
        name,
        TableId.of(name).kind(),
        "/lake/" + name,
        12,
        epoch,
        now,
        Optional.of(now),
        500,
        3,
        4096,
        List.of(new Gap(0, 5, 9, 5), new Gap(1, 2, 2, 1)),
        List.of(new Rewind(0, 61, 1_000_000, 30, false), new Rewind(1, 5, 1_000_000, 10, true)),
        0,
        new Schema(List.of()),
        List.of(),
        Map.of());
  }
}
