package io.voltlake.sink.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.cut.CutStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** The connection to VoltDB and the cuts, as the writer last saw them. A standby knows neither. */
final class VoltHealth {
  private record Cuts(CutStatus status, Duration interval, Instant since) {}

  private record Connection(Optional<String> error) {}

  private final InstantSource clock;
  private volatile Optional<Connection> connection = Optional.empty();
  private volatile Optional<Cuts> cuts = Optional.empty();

  VoltHealth(MeterRegistry registry, InstantSource clock) {
    this.clock = clock;
    gauge(
        registry,
        "volt.connected",
        "1 if VoltDB answered when last asked",
        () -> connection.map(last -> last.error().isEmpty() ? 1.0 : 0.0));
    gauge(
        registry,
        "cut.overdue.seconds",
        "For how long the next cut has been due",
        () -> cuts.map(this::overdue).map(StreamMeters::seconds));
    gauge(
        registry,
        "cut.dropped",
        "Cuts that this writer gave up as unproved or undone",
        () -> cuts.map(known -> (double) known.status().dropped()));
    ofNewest(
        registry,
        "complete.through.timestamp.seconds",
        "The time through which the lake is complete",
        cut -> cut.completeThrough().toEpochMilli() / 1000.0);
    ofNewest(registry, "cut.missing.rows", "Rows missing from the newest cut", Cut::missingRows);
    ofNewest(registry, "cut.whole", "1 if the newest cut is whole", cut -> cut.whole() ? 1 : 0);
  }

  void connection(Optional<String> error) {
    connection = Optional.of(new Connection(error));
  }

  void cuts(CutStatus status, Duration interval) {
    cuts = Optional.of(new Cuts(status, interval, cuts.map(Cuts::since).orElse(clock.instant())));
  }

  void forget() {
    connection = Optional.empty();
    cuts = Optional.empty();
  }

  Optional<Cut> newest() {
    return cuts.flatMap(known -> known.status().newest());
  }

  void addTo(ObjectNode json) {
    CutJson.addTo(json, newest());
    connection.ifPresent(
        last ->
            json.putObject("volt")
                .put("connected", last.error().isEmpty())
                .put("error", last.error().orElse(null)));
    cuts.ifPresent(
        known -> {
          ObjectNode progress =
              json.putObject("nextCut")
                  .put("overdueSeconds", StreamMeters.seconds(overdue(known)))
                  .put("dropped", known.status().dropped())
                  .put("problem", known.status().problem().orElse(null));
          known.status().heldBy().forEach(progress.putObject("heldBy")::put);
        });
  }

  private Duration overdue(Cuts known) {
    Instant due =
        known
            .status()
            .newest()
            .map(cut -> cut.completeThrough().plus(known.interval()))
            .orElse(known.since());
    return due.isAfter(clock.instant()) ? Duration.ZERO : Duration.between(due, clock.instant());
  }

  private void ofNewest(
      MeterRegistry registry, String name, String help, ToDoubleFunction<Cut> value) {
    gauge(registry, name, help, () -> newest().map(value::applyAsDouble));
  }

  private static void gauge(
      MeterRegistry registry, String name, String help, Supplier<Optional<Double>> value) {
    Gauge.builder("voltlake." + name, () -> value.get().orElse(Double.NaN))
        .description(help)
        .register(registry);
  }
}
