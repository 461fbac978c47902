package io.voltlake.check.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.voltlake.check.blame.Cause;
import io.voltlake.check.blame.Finding;
import io.voltlake.check.blame.Party;
import io.voltlake.check.check.Anomaly;
import io.voltlake.check.check.Validity;
import io.voltlake.check.nemesis.Cycle;
import io.voltlake.check.nemesis.FaultKind;
import io.voltlake.check.witness.ExportedRow;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunResultTest {
  private static final String MARKUP = "<script>alert(\"{}\")</script>";

  @Test
  void anAnomalyOfVoltDbsMakesTheRunInvalidAndLeavesTheSinkValid() {
    JsonNode json = Summary.json(result(true, Cause.ROLLED_BACK));

    assertThat(json.get("valid").toString()).isEqualTo("false");
    assertThat(json.get("lost").asInt()).isEqualTo(1);
    assertThat(json.at("/voltdb/lost").asInt()).isEqualTo(1);
    assertThat(json.at("/sink/valid").toString()).isEqualTo("true");
    assertThat(json.at("/anomalies/0/cause").asText()).isEqualTo("VoltDB rolled it back");
  }

  @Test
  void theSinksAnomaliesComeFirst() {
    RunResult result = result(true, Cause.ROLLED_BACK, Cause.SINK_LOST);

    assertThat(result.validity(Party.SINK)).isEqualTo(Validity.INVALID);
    assertThat(Summary.text(result))
        .containsSubsequence(
            "Both the sink and VoltDB", "the sink lost it", "VoltDB rolled it back");
  }

  @Test
  void anExportThatDidNotDrainIsNeverValid() {
    assertThat(result(false).validity()).isEqualTo(Validity.UNKNOWN);
    assertThat(result(false, Cause.NOT_DRAINED).validity()).isEqualTo(Validity.UNKNOWN);
    assertThat(result(false, Cause.ROLLED_BACK).validity(Party.SINK)).isEqualTo(Validity.UNKNOWN);
  }

  @Test
  void thePageShowsTextAsTextAndFetchesNothing() throws IOException {
    assertThat(HtmlReport.of(result(true, Cause.SINK_LOST)))
        .contains(
            "&lt;script&gt;alert(&quot;{}&quot;)", "the sink lost it", "kill-sink", "<polyline")
        .doesNotContain("<script", "src=", "href=", "url(", "NaN");
  }

  private static RunResult result(boolean drained, Cause... causes) {
    Chronicle chronicle =
        new Chronicle(
            MARKUP,
            false,
            0,
            10_000,
            List.of(new Cycle(FaultKind.KILL_SINK, MARKUP, 1_000, 2_000, 3_000)),
            List.of(new Chronicle.Sample(2_000, 0, 0)),
            List.of(MARKUP),
            drained,
            null);
    List<ExportedRow> rows = List.of(new ExportedRow(0, 1, 0, 7, MARKUP));
    List<Finding> findings =
        Stream.of(causes)
            .map(cause -> new Finding(7, Anomaly.LOST, cause, rows, true, List.of()))
            .toList();
    StreamResult stream = new StreamResult("orders", Map.of(), findings, List.of(), List.of());
    return new RunResult(chronicle, List.of(stream), List.of(0.0));
  }
}
