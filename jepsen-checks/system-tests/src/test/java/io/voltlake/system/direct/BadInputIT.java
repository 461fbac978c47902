package io.voltlake.system.direct;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.FrameType;
import io.voltlake.connector.wire.Handshake;
import io.voltlake.connector.wire.Link;
import io.voltlake.connector.wire.Offer;
import io.voltlake.connector.wire.RefusedException.Reason;
import io.voltlake.connector.wire.SinkAddress;
import io.voltlake.connector.wire.SinkConnection;
import io.voltlake.system.Site;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each kind of bad input gets a clear error and no acknowledgement, while another stream goes on.
 */
class BadInputIT {
  @TempDir static Path directory;
  private static Path lake;
  private static DaemonProcess daemon;
  private static SinkConnection bystander;
  private static long bystanderRows;

  @BeforeAll
  static void start() throws IOException {
    lake = directory.resolve("lake");
    daemon = Site.daemonIn(directory, "daemon").set("writer.lease", "60s").start().awaitWriter();
    bystander = SinkConnection.open(daemon.address(), Credentials.open("voltdb"));
  }

  @AfterEach
  void anotherStreamGoesOn() throws IOException {
    bystanderRows++;
    bystander.send("bystander", Rows.of(bystanderRows, bystanderRows));
    assertThat(ids("bystander")).isEqualTo(Rows.range(1, bystanderRows));
  }

  @AfterAll
  static void stop() {
    bystander.close();
    daemon.close();
  }

  @Test
  void aDamagedFrameIsRefusedAndCanBeSentAgain() throws IOException {
    try (Socket socket = socket()) {
      Link link = proceed(socket, "damaged", 100);

      socket.getOutputStream().write(HexFormat.of().parseHex("0601000000ff00000000"));

      assertThatThrownBy(() -> link.receive().expect(FrameType.COMMITTED))
          .hasFieldOrPropertyWithValue("reason", Reason.MALFORMED)
          .hasMessageContaining("its checksum is wrong");
    }
    awaitLog("a block of damaged from 127.0.0.1: a ROWS frame is damaged");
    assertThat(Rows.send(daemon.address(), "damaged", Rows.of(1, 5)).stored()).isEqualTo(5);
  }

  @Test
  void aFrameThatIsCutOffStoresNothing() throws IOException {
    try (Socket socket = socket()) {
      Link link = proceed(socket, "cut", 100);

      socket.getOutputStream().write(HexFormat.of().parseHex("066400000001"));
      socket.shutdownOutput();

      assertThat(link.peek()).isEqualTo(-1);
    }
    awaitLog("a block of cut from 127.0.0.1: the connection was cut off");
    assertThat(lake.resolve("cut")).doesNotExist();
  }

  @Test
  void anOversizedBlockIsRefusedBeforeItIsSent() {
    assertThatThrownBy(
            () ->
                Rows.send(
                    daemon.address(), "huge", Rows.of(0, 1, 9, ColumnType.VARBINARY, 1 << 20)))
        .hasMessageContaining("for huge is over the limit of 8388608");
    assertThat(lake.resolve("huge")).doesNotExist();
  }

  @Test
  void strangersAreTurnedAwayAndLoggedOnce() throws IOException {
    for (int visit = 0; visit < 50; visit++) {
      try (Socket socket = socket()) {
        socket.getOutputStream().write('G');

        assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
            .contains("not a Voltlake connector");
      }
    }
    assertThat(daemon.process().output()).containsOnlyOnce("not a Voltlake connector");
  }

  @Test
  void aConnectorOfAnotherSourceIsRefusedByName() {
    String problem = "the connector's source is 'staging', but the daemon's is 'voltdb'";

    assertThatThrownBy(() -> SinkConnection.open(daemon.address(), Credentials.open("staging")))
        .hasFieldOrPropertyWithValue("reason", Reason.WRONG_SOURCE)
        .hasMessageContaining(problem);
    awaitLog(problem);
  }

  @Test
  void anIncompatibleColumnTypeIsNamedAndChangesNothing() throws IOException {
    Rows.send(daemon.address(), "typed", Rows.of(1, 2));

    assertIncompatible(
        "typed", Rows.of(0, 3, 4, ColumnType.FLOAT, 0), "note", "VARBINARY", "FLOAT");

    assertThat(ids("typed")).containsExactly(1L, 2L);
    assertThat(Rows.send(daemon.address(), "typed", Rows.of(3, 4)).stored()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spark | {}                                                                                      | spark
          other | {"voltlake.format":"1","voltlake.source":"staging","voltlake.stream":"other","voltlake.kind":"stream"} | staging
          """)
  void someoneElsesTableIsLeftAlone(String table, String properties, String named)
      throws IOException {
    Path log = Files.createDirectories(lake.resolve(table).resolve("_delta_log"));
    Files.writeString(
        log.resolve("00000000000000000000.json"),
        """
        {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
        {"metaData":{"id":"1","format":{"provider":"parquet","options":{}},"partitionColumns":[],\
        "schemaString":"{\\"type\\":\\"struct\\",\\"fields\\":[{\\"name\\":\\"id\\",\\"type\\":\\"long\\",\
        \\"nullable\\":true,\\"metadata\\":{}}]}","configuration":%s}}
        """
            .formatted(properties));

    assertIncompatible(table, Rows.of(1, 2), named);

    assertThat(log.toFile().list()).hasSize(1);
    assertThat(log.getParent().toFile().list()).containsExactly("_delta_log");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../escaped", "a/b", "", ".", "_voltlake"})
  void aStreamsNameCannotReachOutsideItsTable(String name) {
    assertIncompatible(name, Rows.of(1, 2), "name");

    assertThat(directory.resolve("escaped")).doesNotExist();
  }

  @Test
  void fiftyBusyStreamsFitTheDefaultHeap() throws Exception {
    int streams = 50;
    List<Block> blocks =
        IntStream.range(0, 4)
            .mapToObj(partition -> Rows.of(partition, 1, 10_000, ColumnType.VARBINARY, 150))
            .toList();
    List<Callable<Boolean>> partitions = new ArrayList<>();
    for (int stream = 0; stream < streams; stream++) {
      String name = "busy" + stream;
      blocks.forEach(
          block ->
              partitions.add(
                  Executors.callable(() -> Rows.deliver(daemon.address(), name, block), true)));
    }
    assertThat(streams * blocks.stream().mapToLong(Block::sizeInBytes).sum())
        .isGreaterThan(384L << 20);
    assertThat(
            ProcessHandle.of(daemon.process().pid())
                .orElseThrow()
                .info()
                .commandLine()
                .orElseThrow())
        .contains("-Xmx256m");

    ExecutorService connectors = Executors.newCachedThreadPool();
    for (Future<Boolean> partition : connectors.invokeAll(partitions)) {
      partition.get();
    }
    connectors.shutdown();

    for (int stream = 0; stream < streams; stream++) {
      assertThat(DeltaTable.open(lake.resolve("busy" + stream)).count()).isEqualTo(40_000);
    }
  }

  private static void assertIncompatible(String stream, Block block, String... named) {
    assertThatThrownBy(() -> Rows.send(daemon.address(), stream, block))
        .hasMessageContainingAll(named)
        .hasFieldOrPropertyWithValue("reason", Reason.INCOMPATIBLE);
  }

  private static Socket socket() throws IOException {
    URI address = URI.create("//" + daemon.address());
    return new Socket(address.getHost(), address.getPort());
  }

  private static Link proceed(Socket socket, String stream, int bytes) throws IOException {
    Link link = new Link(socket, Site.PATIENCE);
    Handshake.asConnector(link, SinkAddress.parse(daemon.address()), Credentials.open("voltdb"));
    new Offer(stream, bytes).sendTo(link);
    link.receive().expect(FrameType.PROCEED);
    return link;
  }

  private static void awaitLog(String text) {
    daemon.process().awaitLine(text, Site.PATIENCE);
  }

  private static List<Long> ids(String stream) {
    return DeltaTable.open(lake.resolve(stream)).longs("id");
  }
}
