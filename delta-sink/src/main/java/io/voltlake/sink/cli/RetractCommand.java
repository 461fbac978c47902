package io.voltlake.sink.cli;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.retract.Evidence;
import io.voltlake.sink.retract.LivePositions;
import io.voltlake.sink.retract.Retraction;
import io.voltlake.sink.volt.VoltSettings;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "retract",
    description = "Shows the rows that VoltDB rolled back; --yes moves them to a side table.")
final class RetractCommand extends LakeCommand {
  private static final String STREAMING_WARNING =
      "Warning: streaming readers will see a delete. Spark's stop at it unless they set"
          + " skipChangeCommits, and then keep the rows that they have already read.";

  @Parameters(paramLabel = "STREAM", description = "The stream.")
  private String stream;

  @Option(
      names = "--volt",
      paramLabel = "HOST:PORT",
      description =
          "A node of the recovered VoltDB, to ask where each partition is. By default, volt.servers.")
  private @Nullable String volt;

  @Option(
      names = "--position",
      paramLabel = "PARTITION=SEQUENCE",
      split = ",",
      description = "The last sequence number of a partition that survived the recovery.")
  private Map<Long, Long> positions = new HashMap<>();

  @Option(
      names = "--recovered-at",
      paramLabel = "TIME",
      description = "A time at which VoltDB was down, such as 2026-03-01T09:30:00Z.")
  private @Nullable OffsetDateTime recoveredAt;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Leaves alone the rows from before the stream was created again or restored.")
  private @Nullable OffsetDateTime since;

  @Option(names = "--yes", description = "Carries out the plan.")
  private boolean yes;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Settings settings = options.load();
    checkOptions();
    try (Lake lake = yes ? Lake.guest(settings) : Lake.reading(settings)) {
      Retraction retraction = Retraction.of(lake, stream, () -> evidence(settings));
      RetractReport report = new RetractReport(stream, retraction);
      boolean possible = !retraction.refused() && retraction.rows() > 0;
      if (!json) {
        report.plan().forEach(out()::println);
      }
      if (possible) {
        err().println(STREAMING_WARNING);
      }
      if (possible && yes) {
        retraction.carryOut();
      }
      out().println(json ? report.json(possible && yes) : report.outcome(possible && yes));
      if (retraction.refused()) {
        throw new IOException(report.refusal());
      }
      return 0;
    }
  }

  private void checkOptions() {
    if (positions.values().stream().anyMatch(sequence -> sequence < 0)) {
      throw new SettingsException("--position: a sequence number is 0 or more");
    }
    if (recoveredAt != null && recoveredAt.toInstant().isAfter(Instant.now())) {
      throw new SettingsException("--recovered-at is in the future. Check its time zone.");
    }
  }

  private Evidence evidence(Settings settings) throws IOException, InterruptedException {
    Optional<String> address = voltAddress(settings);
    return new Evidence(
        positions,
        micros(recoveredAt),
        micros(since).orElse(Evidence.ALWAYS),
        address.isEmpty()
            ? Optional.empty()
            : Optional.of(LivePositions.ask(address.get(), stream, settings)));
  }

  /** An operator who states the positions or the time does not need VoltDB to be up. */
  private Optional<String> voltAddress(Settings settings) {
    return Optional.ofNullable(volt)
        .or(
            () ->
                settings
                    .find(VoltSettings.SERVERS)
                    .filter(servers -> positions.isEmpty() && recoveredAt == null)
                    .map(servers -> String.join(",", servers)));
  }

  private static OptionalLong micros(@Nullable OffsetDateTime time) {
    return time == null
        ? OptionalLong.empty()
        : OptionalLong.of(ChronoUnit.MICROS.between(Instant.EPOCH, time.toInstant()));
  }
}
