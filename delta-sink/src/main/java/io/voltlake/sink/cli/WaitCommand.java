package io.voltlake.sink.cli;

import io.voltlake.sink.config.Setting;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.cut.table.CutTable;
import io.voltlake.sink.lake.Lake;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "wait",
    description =
        "Returns once the lake is complete through a time, and fails if rows before it are missing.")
final class WaitCommand extends LakeCommand {
  private static final long POLL_MILLIS = 500;
  private static final Setting<Duration> TIMEOUT = Setting.duration("--timeout", "");

  @Option(
      names = "--through",
      required = true,
      paramLabel = "TIME",
      converter = Time.class,
      description = "An ISO time with its offset, such as 2026-03-01T00:00:00Z.")
  private Instant through;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      converter = Time.class,
      description = "Accepts the rows that were already missing at this time.")
  private @Nullable Instant since;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long to wait, such as 30m. 0s looks once. Without it, there is no limit.")
  private String timeout = "";

  /** A time without an offset is refused, since a guess could close the books hours early. */
  static final class Time implements ITypeConverter<Instant> {
    /** Takes +01, +0100 and +01:00 alike, since date(1) and schedulers write all three. */
    private static final DateTimeFormatter FORMAT =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .appendPattern("[XXXXX][X]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    @Override
    public Instant convert(String text) {
      try {
        OffsetDateTime time = OffsetDateTime.parse(text.strip().replaceFirst(" ", "T"), FORMAT);
        if (time.getYear() >= 1 && time.getYear() <= 9999) {
          return time.toInstant();
        }
      } catch (DateTimeParseException e) {
        // The message below says more than the parser's.
      }
      throw new TypeConversionException(
          "expected a date, a time and an offset, such as 2026-03-01T00:00:00Z or 2026-03-01T00:00:00+01:00");
    }
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Optional<Duration> limit = new Settings(Map.of(TIMEOUT.key(), timeout)).find(TIMEOUT);
    long start = System.nanoTime();
    try (Lake lake = Lake.reading(options.load())) {
      CutTable cuts = new CutTable(lake.table(CutTable.NAME));
      for (boolean first = true; ; first = false) {
        Optional<Cut> newest = cuts.newest();
        if (newest.isPresent() && !newest.get().completeThrough().isBefore(through)) {
          return report(cuts, newest.get());
        } else if (limit.isPresent()
            && Duration.ofNanos(System.nanoTime() - start).compareTo(limit.get()) >= 0) {
          throw new IOException(notYet(newest));
        } else if (first && newest.isEmpty()) {
          // Without volt.servers no cut ever comes, and the command would seem to hang.
          err().println("voltlake: waiting, but " + notYet(newest));
        }
        Thread.sleep(POLL_MILLIS);
      }
    }
  }

  private int report(CutTable cuts, Cut newest) throws IOException {
    Cut first = cuts.firstThrough(through).orElse(newest);
    Optional<Cut> accepted = since == null ? Optional.empty() : cuts.lastAtOrBefore(since);
    List<String> losses =
        first.positions().stream()
            .filter(at -> !wasDelivered(at, newest) && at.missingRows() > lost(at, accepted))
            .map(
                at ->
                    "%s in partition %s of %s"
                        .formatted(
                            at.missingRows() - lost(at, accepted), at.partition(), at.stream()))
            .toList();
    if (!losses.isEmpty()) {
      throw new IOException(
          "rows from before %s are missing: %s. 'voltlake status' lists the gaps. %sTo accept these for good, give --since %s."
              .formatted(
                  first.completeThrough(),
                  String.join(", ", losses),
                  since != null && accepted.isEmpty() ? "No cut is as old as --since. " : "",
                  first.completeThrough()));
    }
    if (newest.rolledBackRows() > 0) {
      err()
          .println(
              "voltlake: the tables hold %s rows that VoltDB rolled back. The _settled views leave them out, and 'voltlake retract' removes them."
                  .formatted(newest.rolledBackRows()));
    }
    out()
        .println(
            "Complete through " + first.completeThrough() + ", at cut " + first.number() + ".");
    return ExitCode.OK;
  }

  /** A stream that has since left the cuts has not got its rows back. */
  private static boolean wasDelivered(Cut.Position at, Cut newest) {
    return newest.of(at.stream(), at.partition()).filter(now -> now.missingRows() == 0).isPresent();
  }

  /** The rows of the same partition that are missing in another cut. */
  private static long lost(Cut.Position at, Optional<Cut> other) {
    return other
        .flatMap(cut -> cut.of(at.stream(), at.partition()))
        .map(Cut.Position::missingRows)
        .orElse(0L);
  }

  private String notYet(Optional<Cut> newest) {
    return newest
        .map(
            cut ->
                "the lake is complete through %s, and not yet through %s. The daemon's page says what holds cuts back."
                    .formatted(cut.completeThrough(), through))
        .orElse("the lake has no cut yet. The daemon publishes them when volt.servers is set.");
  }
}
