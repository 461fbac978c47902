package io.voltlake.sink.admin;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.lake.TableStatus;
import io.voltlake.sink.mirror.MirrorStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

/** The metrics of one stream. All exist from the start, so that the first increase is seen. */
final class StreamMeters {
  private static final Duration[] LATENCY_BUCKETS =
      LongStream.of(5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final MeterRegistry registry;
  private final Tags tags;
  private final StreamHealth health;
  private final History history = new History();
  private final Timer latency;
  private final Map<Refusal.Reason, Counter> errors = new EnumMap<>(Refusal.Reason.class);

  StreamMeters(MeterRegistry registry, String stream, StreamHealth health) {
    this.registry = registry;
    this.tags = Tags.of("stream", stream);
    this.health = health;
    latency =
        Timer.builder("voltlake.commit")
            .description("From the start of a commit to its end")
            .serviceLevelObjectives(LATENCY_BUCKETS)
            .tags(tags)
            .register(registry);
    for (Refusal.Reason reason : Refusal.Reason.values()) {
      errors.put(
          reason,
          Counter.builder("voltlake.errors")
              .description("Refusals of the stream's rows")
              .tags(tags.and("reason", reason.name().toLowerCase(Locale.ROOT)))
              .register(registry));
    }
    registerFlow();
    registerTable();
  }

  StreamHealth health() {
    return health;
  }

  History history() {
    return history;
  }

  void committed(Duration took) {
    latency.record(took);
  }

  void failed(Refusal.Reason reason) {
    requireNonNull(errors.get(reason)).increment();
  }

  void remove() {
    registry.getMeters().stream()
        .filter(meter -> tags.stream().allMatch(meter.getId().getTags()::contains))
        .forEach(registry::remove);
  }

  private void registerFlow() {
    counter("rows", "Rows stored by this daemon", StreamHealth::stored);
    counter("repeats", "Rows dropped because the table held them", StreamHealth::repeats);
    gauge("dead.letters", "Rows in the stream's dead-letter table", StreamHealth::deadLetters);
    gauge(
        "stuck",
        "1 if rows have waited too long or need an operator",
        stream -> stream.state() == StreamState.STUCK ? 1 : 0);
    gauge(
        "behind",
        "1 if rows reach the lake later than admin.behind.after",
        stream -> stream.state() == StreamState.BEHIND ? 1 : 0);
    gauge(
        "backlog.rows",
        "Rows that wait inside VoltDB",
        stream -> stream.backlog().map(backlog -> (double) backlog.rows()).orElse(Double.NaN));
    gauge(
        "backlog.seconds",
        "The age of the oldest row that waits inside VoltDB",
        stream -> stream.backlog().map(Backlog::age).map(StreamMeters::seconds).orElse(Double.NaN));
    gauge(
        "waiting.seconds",
        "For how long rows have been offered with no commit",
        stream -> seconds(stream.waiting()));
    gauge(
        "freshness.seconds",
        "The age of the last commit's oldest row when it became visible, or of a waiting row if more",
        stream -> stream.freshness().map(StreamMeters::seconds).orElse(Double.NaN));
    gauge(
        "last.error.timestamp.seconds",
        "When rows were last refused, or 0; /status has the message",
        stream -> stream.lastError().map(error -> seconds(error.at())).orElse(0.0));
  }

  private void registerTable() {
    gauge(
        "mirror.in.step",
        "1 if the stream's mirror is in step, 0 if it is not",
        stream -> stream.mirror().map(mirror -> mirror.inStep() ? 1.0 : 0.0).orElse(Double.NaN));
    gauge(
        "mirror.as.of.timestamp.seconds",
        "The time of the cut that the mirror equals",
        stream ->
            stream
                .mirror()
                .flatMap(MirrorStatus::asOf)
                .map(StreamMeters::seconds)
                .orElse(Double.NaN));
    ofTable("gaps", "Holes in VoltDB's sequence numbers", table -> table.gaps().size());
    ofTable("gap.rows", "Rows that never came", TableJson::gapRows);
    ofTable("rewinds", "Times that a partition reused numbers", table -> table.rewinds().size());
    ofTable(
        "unsettled.rewinds", "Rewinds that no retraction has settled", TableJson::unsettledRewinds);
    ofTable("rewind.rows", "Rows whose sequence numbers were reused", TableJson::rewindRows);
    ofTable("retracted.rows", "Rows that an operator retracted", TableStatus::retractedRows);
    ofTable("live.files", "Data files in the table's current version", TableStatus::liveFiles);
    ofTable("table.rows", "Rows in the table", TableStatus::rows);
    ofTable("table.bytes", "The size of the table's live files", TableStatus::bytes);
    ofTable("table.version", "The table's Delta version", TableStatus::version);
    ofTable("table.epoch", "The epoch of the table's owner", TableStatus::epoch);
    ofTable(
        "newest.row.timestamp.seconds",
        "The export time of the table's newest row",
        table -> table.latestExport().map(StreamMeters::seconds).orElse(Double.NaN));
  }

  private void counter(String name, String help, ToDoubleFunction<StreamHealth> value) {
    FunctionCounter.builder("voltlake." + name, health, value)
        .description(help)
        .tags(tags)
        .register(registry);
  }

  private void gauge(String name, String help, ToDoubleFunction<StreamHealth> value) {
    Gauge.builder("voltlake." + name, health, value)
        .description(help)
        .tags(tags)
        .register(registry);
  }

  private void ofTable(String name, String help, ToDoubleFunction<TableStatus> value) {
    gauge(name, help, stream -> stream.table().map(value::applyAsDouble).orElse(Double.NaN));
  }

  static double seconds(Duration time) {
    return time.toMillis() / 1000.0;
  }

  private static double seconds(Instant time) {
    return time.toEpochMilli() / 1000.0;
  }
}
