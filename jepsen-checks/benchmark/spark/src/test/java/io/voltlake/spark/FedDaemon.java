package io.voltlake.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.Installation;
import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.SinkConnection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** A real daemon, fed over the wire protocol, and the commands around it. */
final class FedDaemon implements AutoCloseable {
  private static final long START_MICROS = 1_700_000_000_000_000L;
  private static final Schema SCHEMA =
      Schema.ofStream(
          List.of(new Column("id", ColumnType.BIGINT), new Column("order", ColumnType.BIGINT)));

  /** One exported row of partition 0. */
  record Change(long sequence, long second, int operation, long id, long order) {}

  private final Path directory;
  private final Path lake;
  private final DaemonProcess daemon;

  FedDaemon(Path lake, Map<String, String> settings) {
    this.directory = lake.getParent();
    this.lake = lake;
    this.daemon =
        new DaemonProcess(directory.resolve("daemon.log"), lake.toString())
            .set("writer.lease", "2s")
            .set("compaction.enabled", "false")
            .set(settings)
            .start()
            .awaitWriter();
  }

  String address() {
    return daemon.address();
  }

  JsonNode status() {
    return daemon.status().orElseThrow();
  }

  String table(String stream) {
    return lake.resolve(stream).toString();
  }

  /** Sends inserts whose ids are their sequence numbers, and returns how many were new. */
  long insert(String stream, long first, long last) throws IOException {
    return send(
        stream,
        LongStream.rangeClosed(first, last).mapToObj(n -> new Change(n, n, 1, n, n)).toList());
  }

  long send(String stream, List<Change> changes) throws IOException {
    BlockBuilder block = new BlockBuilder(SCHEMA);
    for (Change row : changes) {
      long micros = START_MICROS + row.second() * 1_000_000;
      long[] values = {0, micros, row.sequence(), 0, 0, row.operation(), row.id(), row.order()};
      for (int column = 0; column < values.length; column++) {
        block.column(column).addLong(values[column]);
      }
      block.endRow();
    }
    return send(stream, block.build());
  }

  long send(String stream, Block block) throws IOException {
    try (SinkConnection sink = SinkConnection.open(daemon.address(), Credentials.open("voltdb"))) {
      return sink.send(stream, block).stored();
    }
  }

  /** kill -9, so that the new daemon knows only what the table says. */
  void restart(Map<String, String> changedSettings) {
    daemon.kill();
    daemon.set(changedSettings).start().awaitWriter();
  }

  String voltlake(String... words) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of(words));
    arguments.add("--set=lake.uri=" + lake);
    return run("voltlake", arguments);
  }

  /** Delta Kernel must find no duplicate, gap or wrong statistic. */
  void audit(String stream, String... options) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of("audit", "--table", table(stream)));
    arguments.addAll(List.of(options));
    run("voltlake-check", arguments);
  }

  private String run(String launcher, List<String> arguments)
      throws IOException, InterruptedException {
    Path errors = directory.resolve("stderr.txt");
    Process process =
        Installation.command(launcher, arguments).redirectError(errors.toFile()).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s%s", output, Files.readString(errors)).isZero();
    return output;
  }

  @Override
  public void close() {
    daemon.close();
  }
}
