package io.voltlake.sink.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.cut.table.CutTable;
import io.voltlake.sink.lake.Lake;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WaitCommandTest {
  @TempDir Path lake;
  private final StringWriter output = new StringWriter();

  @Test
  void returnsOnceACutReachesTheTime() throws IOException {
    assertThat(waitFor("--through=2026-03-01T02:00:00Z", "--timeout=0s")).isEqualTo(1);
    assertThat(lake).isEmptyDirectory();
    publish(1, 0);
    assertThat(waitFor("--through=2026-03-01T02:00:00Z", "--timeout=0s")).isEqualTo(1);
    assertThat(output.toString()).contains("no cut yet", "complete through 2026-03-01T01:00:00Z");

    CompletableFuture<Integer> waiting =
        CompletableFuture.supplyAsync(
            () -> waitFor("--through=2026-03-01T03:00:00+01:00", "--timeout=1m"));
    publish(2, 0);

    assertThat(waiting.join()).isZero();
  }

  @Test
  void saysAtOnceThatItWaitsForALakeWithNoCuts() throws IOException {
    CompletableFuture<Integer> waiting =
        CompletableFuture.supplyAsync(
            () -> waitFor("--through=2026-03-01T01:00:00Z", "--timeout=1m"));

    await().until(() -> output.toString().contains("waiting, but the lake has no cut yet"));
    publish(1, 0);

    assertThat(waiting.join()).isZero();
  }

  @Test
  void failsOnlyForRowsThatWereMissingByThenAndStillAre() throws IOException {
    publish(1, 0);
    publish(2, 7);
    publish(3, 7);

    assertThat(waitFor("--through=2026-03-01T01:00:00Z")).isZero();
    assertThat(waitFor("--through=2026-03-01T03:00:00Z")).isEqualTo(1);
    assertThat(output.toString()).contains("7 in partition 0 of orders");
    assertThat(waitFor("--through=2026-03-01T03:00:00Z", "--since=2026-03-01T02:30:00Z")).isZero();
    publish(4, 0);
    assertThat(waitFor("--through=2026-03-01T03:00:00Z")).isZero();
  }

  @Test
  void refusesATimeWithoutAnOffsetAndATimeoutWithoutAUnit() {
    assertThat(waitFor("--through=2026-03-01T00:00:00")).isEqualTo(2);
    assertThat(waitFor("--through=2026-03-01T00:00:00Z", "--timeout=5")).isEqualTo(2);
    assertThat(output.toString()).contains("an offset", "--timeout=5: expected");
  }

  @Test
  void saysWhichSinceAcceptsAGapThatIsOlderThanEveryCut() throws IOException {
    publish(1, 7);

    assertThat(waitFor("--through=2026-03-01T00:30:00Z", "--since=2026-02-01T00:00:00Z")).isOne();
    assertThat(output.toString()).contains("No cut is as old", "give --since 2026-03-01T01:00:00Z");
    assertThat(waitFor("--through=2026-03-01T00:30:00Z", "--since=2026-03-01T01:00:00Z")).isZero();
  }

  @Test
  void rowsStayMissingWhenTheirStreamIsDropped() throws IOException {
    publish("orders", 1, 7);
    publish("other", 2, 0);

    assertThat(waitFor("--through=2026-03-01T01:00:00Z")).isOne();
  }

  @Test
  void readsTimesAsSchedulersWriteThem() {
    assertThat(
            Stream.of(
                    "2026-03-01 02:00:00+01:00",
                    "2026-03-01T06:30:00+0530",
                    "2026-02-28T20:00-05",
                    "2026-03-01t01:00:00.000000z")
                .map(new WaitCommand.Time()::convert))
        .containsOnly(Instant.parse("2026-03-01T01:00:00Z"));
    assertThat(waitFor("--through=2026-02-30T00:00:00Z")).isEqualTo(2);
  }

  private int waitFor(String... arguments) {
    PrintWriter out = new PrintWriter(output, true);
    Stream<String> command = Stream.of("wait", "--set=lake.uri=" + lake);
    return Main.commandLine()
        .setOut(out)
        .setErr(out)
        .execute(Stream.concat(command, Stream.of(arguments)).toArray(String[]::new));
  }

  private void publish(int hour, long missing) throws IOException {
    publish("orders", hour, missing);
  }

  private void publish(String stream, int hour, long missing) throws IOException {
    Cut.Position position =
        new Cut.Position(
            stream, 0, 9, 0, missing, 0, 9, OptionalLong.empty(), OptionalLong.empty());
    Instant through = Instant.parse("2026-03-01T00:00:00Z").plusSeconds(3600L * hour);
    try (Lake open =
        Lake.guest(new Settings(Map.of("lake.uri", lake.toString(), "source", "bank")))) {
      new CutTable(open.table(CutTable.NAME))
          .append(new Cut(hour, through, Instant.EPOCH, missing == 0, true, List.of(position)));
    }
  }
}
