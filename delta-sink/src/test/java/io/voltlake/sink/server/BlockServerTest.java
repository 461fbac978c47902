package io.voltlake.sink.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.Frame;
import io.voltlake.connector.wire.FrameType;
import io.voltlake.connector.wire.Handshake;
import io.voltlake.connector.wire.Link;
import io.voltlake.connector.wire.Offer;
import io.voltlake.connector.wire.RefusedException.Reason;
import io.voltlake.connector.wire.RowsPayload;
import io.voltlake.connector.wire.SinkAddress;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Receipt;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.commit.Sink;
import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class BlockServerTest {
  private static final Credentials OPEN = Credentials.open("voltdb");
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Receipt STORED = new Receipt(7, 1, 0);

  private final BlockingQueue<CompletableFuture<Receipt>> commits = new LinkedBlockingQueue<>();
  private final List<Closeable> opened = new ArrayList<>();
  private BlockServer server;
  private volatile boolean exhausted;

  /** Holds every commit until the test ends it. */
  private final class HeldSink implements Sink {
    @Override
    public CompletableFuture<Receipt> submit(Batch batch) {
      if (exhausted) {
        throw new OutOfMemoryError("injected");
      }
      CompletableFuture<Receipt> commit = new CompletableFuture<>();
      commits.add(commit);
      return commit;
    }

    @Override
    public CompletableFuture<Map<String, Long>> progress(String stream) {
      throw new UnsupportedOperationException();
    }
  }

  private void start(String settings) throws IOException {
    server =
        BlockServer.start(
            ServerSettingsTest.settings("listen=127.0.0.1:0 " + settings), new HeldSink());
  }

  @AfterEach
  void stop() throws IOException {
    for (Closeable each : opened) {
      each.close();
    }
    server.close();
  }

  @Test
  void saysItIsWorkingUntilTheCommitIsDurableAndOnlyThenAcknowledges() throws Exception {
    start("");
    Link link = sendRows("s", 1);

    assertThat(link.receive().type()).isEqualTo(FrameType.WORKING);
    assertThat(link.receive().type()).isEqualTo(FrameType.WORKING);
    commits.take().complete(STORED);

    assertThat(answer(link).type()).isEqualTo(FrameType.COMMITTED);
  }

  @ParameterizedTest
  @EnumSource
  void passesOnTheSinksRefusal(Refusal.Reason reason) throws Exception {
    start("");
    Link link = sendRows("s", 1);

    commits.take().completeExceptionally(new Refusal(reason, "because"));

    assertThatThrownBy(() -> answer(link).expect(FrameType.COMMITTED))
        .hasFieldOrPropertyWithValue("reason", Reason.valueOf(reason.name()))
        .hasMessage("because");
  }

  @Test
  void closingAnswersTheCommitInHandAndTurnsAwayTheRest() throws Exception {
    start("listen.memory=16MB");
    Link idle = connect();
    Link inHand = sendRows("s", 5 << 20);
    CompletableFuture<Receipt> commit = commits.take();
    Link queued = offer("s", 5 << 20);
    assertThat(queued.receive().type()).isEqualTo(FrameType.WORKING);
    ExecutorService thread = Executors.newSingleThreadExecutor();

    Future<?> closing =
        thread.submit(
            () -> {
              server.close();
              return null;
            });

    assertThat(idle.peek()).isEqualTo(-1);
    assertThatThrownBy(() -> answer(queued).expect(FrameType.PROCEED))
        .hasMessage("the daemon is stopping");
    assertThat(closing).isNotDone();
    commit.complete(STORED);
    assertThat(answer(inHand).type()).isEqualTo(FrameType.COMMITTED);
    closing.get();
    thread.shutdown();
  }

  @Test
  void rowsThatTheSinkStillHasKeepTheirMemoryAfterTheirSenderLeft() throws Exception {
    start("listen.memory=16MB");
    Link gone = sendRows("s", 5 << 20);
    CompletableFuture<Receipt> commit = commits.take();
    gone.close();

    Link next = offer("s", 5 << 20);

    for (int keepAlive = 0; keepAlive < 3; keepAlive++) {
      assertThat(next.receive().type()).isEqualTo(FrameType.WORKING);
    }
    commit.complete(STORED);
    assertThat(answer(next).type()).isEqualTo(FrameType.PROCEED);
  }

  @Test
  void aSenderThatStallsLosesItsMemoryToTheNext() throws Exception {
    start("listen.memory=16MB listen.timeout=2s");
    Link stalled = offer("s", Frame.MAX_ROWS_BYTES);
    answer(stalled).expect(FrameType.PROCEED);

    Link next = offer("s", Frame.MAX_ROWS_BYTES);

    assertThat(answer(next).type()).isEqualTo(FrameType.PROCEED);
    assertThat(stalled.peek()).isEqualTo(-1);
  }

  @Test
  void silentStrangersDisplaceOnlyEachOther() throws Exception {
    start("listen.timeout=10m");
    Link known = sendRows("s", 1);
    commits.take().complete(STORED);
    answer(known).expect(FrameType.COMMITTED);
    Socket greeting = socket();
    greeting.getOutputStream().write("VOLTLAKE\1".getBytes(UTF_8));
    greeting.getInputStream().readNBytes(9);
    Link inHandshake = new Link(greeting, PATIENCE);
    inHandshake.receive().expect(FrameType.CHALLENGE);
    Socket oldest = socket();
    for (int stranger = 0; stranger < Connections.MAX_UNAUTHENTICATED; stranger++) {
      socket();
    }

    assertThat(oldest.getInputStream().read()).isEqualTo(-1);
    inHandshake.send(FrameType.WORKING);
    assertThat(inHandshake.receive().type()).as("still answered").isEqualTo(FrameType.REFUSED);
    new Offer("s", 1).sendTo(known);
    assertThat(answer(known).type()).isEqualTo(FrameType.PROCEED);
    assertThat(answer(offer("s", 1)).type()).isEqualTo(FrameType.PROCEED);
  }

  @Test
  void aStrangerCannotMakeTheDaemonReadALargeFrame() throws Exception {
    start("token=secret");
    Socket socket = socket();

    socket.getOutputStream().write("VOLTLAKE\1\2\0\0\20\0".getBytes(UTF_8));

    assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
        .contains("a HELLO frame of 1048576 bytes is over the limit of 4096");
  }

  @Test
  void anIdleConnectionMakesRoomButABusyOneDoesNot() throws Exception {
    start("listen.max.connections=1");
    Link idle = sendRows("s", 1);
    CompletableFuture<Receipt> commit = commits.take();

    assertThatThrownBy(() -> answer(offer("s", 1)).expect(FrameType.PROCEED))
        .hasMessageContaining("raise listen.max.connections");
    commit.complete(STORED);
    answer(idle).expect(FrameType.COMMITTED);

    await().atMost(PATIENCE).until(() -> answer(offer("s", 1)).type() == FrameType.PROCEED);
    assertThat(idle.peek()).isEqualTo(-1);
  }

  @Test
  void wideBlocksOfOneRowAreChargedForTheHeapThatTheyTake() throws Exception {
    start("listen.memory=16MB");
    List<Column> columns =
        IntStream.range(0, 1024).mapToObj(n -> new Column("c" + n, ColumnType.TINYINT)).toList();
    BlockBuilder block = new BlockBuilder(Schema.ofStream(columns));
    IntStream.range(0, block.schema().size()).forEach(column -> block.column(column).addLong(1));
    block.endRow();
    ByteBuffer[] payload = RowsPayload.encode(block.build());
    int bytes = Stream.of(payload).mapToInt(ByteBuffer::remaining).sum();

    Link link = offer("s", bytes);
    List<CompletableFuture<Receipt>> held = new ArrayList<>();
    while (link.receive().type() == FrameType.PROCEED) {
      link.send(FrameType.ROWS, payload);
      held.add(commits.take());
      link = offer("s", bytes);
    }

    assertThat(held).as("of 14 KB each; by that size alone, 580 would fit").hasSizeLessThan(20);
    held.forEach(commit -> commit.complete(STORED));
    assertThat(answer(link).type()).isEqualTo(FrameType.PROCEED);
  }

  @Test
  void theLargestFrameFitsTheSmallestMemory() throws Exception {
    start("listen.memory=16MB");

    assertThat(answer(offer("s", Frame.MAX_ROWS_BYTES)).type()).isEqualTo(FrameType.PROCEED);
  }

  @Test
  void runningOutOfHeapIsRefusedWithTheSettingsThatHelp() throws Exception {
    start("");
    exhausted = true;

    assertThatThrownBy(() -> answer(sendRows("s", 1)).expect(FrameType.COMMITTED))
        .hasMessageContaining("out of memory; lower listen.memory");
  }

  @Test
  void aConnectorCannotWriteToASideTable() throws Exception {
    start("");

    assertThatThrownBy(() -> answer(offer("S$RETRACTED", 1)).expect(FrameType.PROCEED))
        .hasMessageContaining("rename the stream");
  }

  @Test
  void aPortInUseIsNamed() throws Exception {
    start("");
    String listen = "listen=127.0.0.1:" + server.address().getPort();

    assertThatThrownBy(() -> BlockServer.start(ServerSettingsTest.settings(listen), new HeldSink()))
        .hasMessageStartingWith(listen + ": Address already in use");
  }

  private Socket socket() throws IOException {
    Socket socket = new Socket(server.address().getAddress(), server.address().getPort());
    opened.add(socket);
    return socket;
  }

  private Link connect() throws IOException {
    Link link = new Link(socket(), PATIENCE);
    Handshake.asConnector(link, new SinkAddress("127.0.0.1", server.address().getPort()), OPEN);
    return link;
  }

  private Link offer(String stream, int bytes) throws IOException {
    Link link = connect();
    new Offer(stream, bytes).sendTo(link);
    return link;
  }

  /** Sends one row with so many bytes of padding. */
  private Link sendRows(String stream, int padding) throws IOException {
    BlockBuilder block =
        new BlockBuilder(Schema.ofStream(List.of(new Column("pad", ColumnType.VARBINARY))));
    IntStream.range(0, Schema.METADATA.size()).forEach(column -> block.column(column).addLong(1));
    block.column(Schema.METADATA.size()).addBytes(new byte[padding], 0, padding);
    block.endRow();
    Link link = offer(stream, padding + 1000);
    answer(link).expect(FrameType.PROCEED);
    link.send(FrameType.ROWS, RowsPayload.encode(block.build()));
    return link;
  }

  private static Frame answer(Link link) throws IOException {
    Frame frame = link.receive();
    return frame.type() == FrameType.WORKING ? answer(link) : frame;
  }
}
