package io.voltlake.sink.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Sink;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.config.Setting;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.cut.CutStatus;
import io.voltlake.sink.cut.ExportStatistics;
import io.voltlake.sink.lake.LakeObserver;
import io.voltlake.sink.lake.LakeSettings;
import io.voltlake.sink.lake.TableStatus;
import io.voltlake.sink.mirror.MirrorStatus;
import io.voltlake.sink.storage.StorageSettings;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;

/** Keeps what the daemon and its lake report, for the metrics and {@code /status}. */
public final class Monitor implements LakeObserver {
  /** Clients choose stream names, so to bound memory any further streams share one entry. */
  static final int MAX_STREAMS = 1000;

  private static final String KAFKA_ROUTE = "(kafka)";

  private final MeterRegistry registry;
  private final Settings settings;
  private final InstantSource clock;
  private final Map<String, StreamMeters> streams = new ConcurrentSkipListMap<>();
  private final VoltHealth volt;
  private final Backlog.Tracker backlogs = new Backlog.Tracker();
  private volatile boolean writer;
  private volatile long epoch;

  Monitor(MeterRegistry registry, Settings settings, InstantSource clock) {
    this.registry = registry;
    this.settings = settings;
    this.clock = clock;
    this.volt = new VoltHealth(registry, clock);
    Gauge.builder("voltlake.writer", () -> writer ? 1 : 0)
        .description("1 for the writer, 0 for a standby")
        .register(registry);
    Gauge.builder("voltlake.epoch", () -> epoch)
        .description("The epoch that this daemon holds, or last saw")
        .register(registry);
  }

  public void becameWriter(long epoch) {
    this.epoch = epoch;
    writer = true;
  }

  /** A standby forgets its streams, since the new writer reports on them. */
  public synchronized void becameStandby(long epoch) {
    this.epoch = epoch;
    writer = false;
    streams.values().forEach(StreamMeters::remove);
    streams.clear();
    volt.forget();
  }

  /** VoltDB gave its export statistics, from which each stream's backlog follows. */
  public synchronized void voltAnswered(ExportStatistics statistics) {
    if (writer) {
      volt.connection(Optional.empty());
      Map<String, Backlog> now = backlogs.update(statistics);
      now.keySet().forEach(this::meters);
      streams.forEach(
          (name, meters) -> meters.health().backlog(Optional.ofNullable(now.get(name))));
    }
  }

  /** VoltDB did not answer, so the backlogs are unknown. */
  public synchronized void voltFailed(String error) {
    if (writer) {
      volt.connection(Optional.of(error));
      streams.values().forEach(meters -> meters.health().backlog(Optional.empty()));
    }
  }

  /** How cuts are doing, and how often one is due. */
  public synchronized void cuts(CutStatus status, Duration interval) {
    if (writer) {
      volt.cuts(status, interval);
    }
  }

  /** The newest cut that this writer has published or found. */
  public Optional<Cut> newestCut() {
    return volt.newest();
  }

  /** How a mirror stands. Its troubles never count as those of its stream. */
  public synchronized void mirror(MirrorStatus status) {
    if (writer) {
      meters(status.stream()).health().mirror(status);
    }
  }

  /** Wraps a sink, so that batches which never get an answer show as waiting. */
  public Sink watch(Sink sink) {
    return new MonitoredSink(sink, this);
  }

  @Override
  public void committed(
      String stream, long stored, long repeats, Duration latency, Optional<Duration> freshness) {
    StreamMeters meters = meters(stream);
    if (TableId.of(stream).kind() == TableId.Kind.STREAM) {
      meters.committed(latency);
      meters.health().committed(stored, repeats, latency, freshness);
    } else {
      meters.health().acknowledged();
    }
  }

  @Override
  public void failed(String stream, Refusal refusal) {
    TableId.Kind kind = TableId.of(stream).kind();
    if (writer && kind != TableId.Kind.CUTS && kind != TableId.Kind.MIRROR) {
      StreamMeters meters = meters(stream);
      meters.failed(refusal.reason());
      meters.health().failed(refusal);
    }
  }

  /**
   * Why a source cannot read a stream, or nothing once it can again.
   *
   * @param stream a name, or {@code *} for the whole Kafka route
   */
  public synchronized void sourceHealth(String stream, Optional<Refusal> fault) {
    String name = stream.equals("*") ? KAFKA_ROUTE : stream;
    if (!writer) {
      return;
    }
    StreamMeters meters = meters(name);
    if (fault.isPresent()) {
      meters.failed(fault.get().reason());
      meters.health().sourceFailed(fault.get());
    } else if (name.equals(KAFKA_ROUTE) && streams.remove(name, meters)) {
      meters.remove();
    } else {
      meters.health().sourceRecovered();
    }
  }

  @Override
  public void changed(TableStatus status) {
    if (status.kind() != TableId.Kind.CUTS) {
      meters(status.stream()).health().changed(status);
    }
  }

  boolean isWriter() {
    return writer;
  }

  long epoch() {
    return epoch;
  }

  List<String> stuckStreams() {
    return streams.entrySet().stream()
        .filter(stream -> stream.getValue().health().state() == StreamState.STUCK)
        .map(Map.Entry::getKey)
        .toList();
  }

  ObjectNode status() {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("role", writer ? "writer" : "standby")
            .put("epoch", epoch)
            .put("release", Monitor.class.getPackage().getImplementationVersion())
            .put(
                "lake",
                settings.find(StorageSettings.LAKE_URI).map(Setting::withoutPasswords).orElse(null))
            .put("source", settings.get(LakeSettings.SOURCE))
            .put("environment", settings.find(LakeSettings.ENVIRONMENT).orElse(null))
            .put("time", clock.instant().toString());
    volt.addTo(json);
    ArrayNode list = json.putArray("streams");
    streams.forEach((name, meters) -> list.add(describe(name, meters.health())));
    return json;
  }

  /** Adds a point to each stream's history. */
  void sample() {
    Instant now = clock.instant();
    streams.values().forEach(meters -> meters.history().add(now, meters.health()));
  }

  /** A JSON object by stream. The points become text stream by stream, since a tree is large. */
  ObjectNode history() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    streams.forEach(
        (name, meters) ->
            json.putRawValue(name, new RawValue(meters.history().toJson().toString())));
    return json;
  }

  StreamMeters meters(String name) {
    String stream = TableId.of(name).stream();
    StreamMeters known = streams.get(stream);
    return known != null ? known : add(stream);
  }

  private synchronized StreamMeters add(String stream) {
    return streams.computeIfAbsent(
        streams.size() < MAX_STREAMS || streams.containsKey(stream) ? stream : "(other)",
        name -> new StreamMeters(registry, name, new StreamHealth(clock, settings, volt::newest)));
  }

  private static ObjectNode describe(String name, StreamHealth stream) {
    ObjectNode json =
        stream.table().map(TableJson::of).orElseGet(JsonNodeFactory.instance::objectNode);
    json.put("stream", name)
        .put("state", stream.state().label())
        .put("failing", stream.isFailing())
        .put("rowsStored", stream.stored())
        .put("repeatsDropped", stream.repeats())
        .put("deadLetters", stream.deadLetters())
        .put("waitingSeconds", StreamMeters.seconds(stream.waiting()))
        .put("backlogRows", stream.backlog().map(Backlog::rows).orElse(null))
        .put(
            "backlogSeconds",
            stream.backlog().map(Backlog::age).map(StreamMeters::seconds).orElse(null))
        .put("commitSeconds", stream.latency().map(StreamMeters::seconds).orElse(null))
        .put("freshnessSeconds", stream.freshness().map(StreamMeters::seconds).orElse(null))
        .putNull("lastError");
    stream.mirror().ifPresent(mirror -> json.set("mirror", TableJson.of(mirror)));
    stream
        .lastError()
        .ifPresent(
            error ->
                json.putObject("lastError")
                    .put("at", error.at().toString())
                    .put("reason", error.reason().name().toLowerCase(Locale.ROOT))
                    .put("message", error.message()));
    return json;
  }
}
