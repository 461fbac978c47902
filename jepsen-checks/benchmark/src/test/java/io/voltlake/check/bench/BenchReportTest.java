package io.voltlake.check.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.check.check.Validity;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BenchReportTest {
  private static final BenchCase DRAIN = DrainCase.narrow();

  @Test
  void holdsTheMedianOfTheRepeatsToTheTarget() {
    BenchReport missed = report(1, 0.9, 0.1, 0.2);

    assertThat(missed.toText()).containsPattern("ratio +0.20 +0.10 +0.90  at least 0.35: MISSED");
    assertThat(missed.toJson().at("/cases/drain/figures/ratio").toString())
        .isEqualTo("{\"median\":0.2,\"runs\":[0.9,0.1,0.2],\"atLeast\":0.35,\"met\":false}");
    assertThat(report(1, 0.4, 0.1, 0.5).toText()).contains("at least 0.35: met");
  }

  @Test
  void judgesNoTargetBelowFullSize() {
    assertThat(report(0.5, 0.9).toJson().at("/cases/drain/figures/ratio").has("met")).isFalse();
  }

  @Test
  void isInvalidForAWrongTableAndUnknownForACaseThatBroke() {
    assertThat(failed(new WrongTableException("lacks a row")).validity())
        .isEqualTo(Validity.INVALID);
    assertThat(failed(new IOException("no room")).validity()).isEqualTo(Validity.UNKNOWN);
    assertThat(failed(new IOException("no room")).toText()).contains("FAILED: no room");
  }

  @Test
  void choosesCasesByWholeWords() {
    assertThat(Cases.named(List.of("freshness-disk", "drain")))
        .extracting(BenchCase::name)
        .containsExactly("freshness-disk-250ms", "freshness-disk-1000ms", "drain");
    assertThatThrownBy(() -> Cases.named(List.of("fresh"))).hasMessageContaining("Choose from");
  }

  private static BenchReport report(double scale, double... ratios) {
    List<Figures> repeats =
        Arrays.stream(ratios).mapToObj(ratio -> new Figures().put("ratio", ratio)).toList();
    return new BenchReport(scale, List.of(new CaseResult(DRAIN, repeats, Optional.empty())));
  }

  private static BenchReport failed(Exception failure) {
    return new BenchReport(1, List.of(new CaseResult(DRAIN, List.of(), Optional.of(failure))));
  }
}
