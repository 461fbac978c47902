package io.voltlake.connector.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.connector.target.FaultyDaemon.Fault;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.voltdb.VoltType;
import org.voltdb.export.AdvertisedDataSource;
import org.voltdb.exportclient.ExportDecoderBase.RestartBlockException;
import org.voltdb.exportclient.ExportRow;

@Timeout(120)
class LakeDecoderTest {
  private static final AdvertisedDataSource SOURCE = new AdvertisedDataSource(0, "ORDERS");
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final List<String> log = new CopyOnWriteArrayList<>();
  private FaultyDaemon first;
  private FaultyDaemon second;
  private LakeDecoder decoder;

  private void start(Fault firstFault, Fault secondFault, String timeout) throws IOException {
    first = new FaultyDaemon(firstFault);
    second = new FaultyDaemon(secondFault);
    String given = "sink=" + first.address() + "," + second.address() + ";timeout=" + timeout;
    Daemons daemons = new Daemons(new ConnectorSettings(ConnectorPropertiesTest.properties(given)));
    ExportLog exportLog = new ExportLog(log::add, log::add);
    decoder =
        new GuavaLinker()
            .newDecoder(SOURCE, new BlockSender("ORDERS", daemons, exportLog), exportLog);
  }

  @AfterEach
  void stop() throws IOException {
    decoder.sourceNoLongerAdvertised(SOURCE);
    first.close();
    second.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"NOT_WRITER", "HANGS_UP_ON_ROWS", "ACKNOWLEDGES_TOO_FEW"})
  void movesToTheNextDaemonAndStaysThere(Fault fault) throws Exception {
    start(fault, Fault.NONE, "60s");

    export(row("a")).get();
    export(row("b")).get();

    assertThat(notes(second)).containsExactly("a", "b");
    assertThat(first.attempts).hasValue(1);
    assertThat(log).isEmpty();
  }

  @Test
  void aFrozenDaemonIsLeftOutOfTheSearchUntilItAnswersAgain() throws Exception {
    start(Fault.FROZEN, Fault.NOT_WRITER, "2s");

    Future<?> block = export(row("a"));
    await().atMost(PATIENCE).until(() -> second.attempts.get() >= 6);
    assertThat(first.attempts.get()).as("one try and its probes, not one a round").isLessThan(6);
    first.fault = Fault.NONE;
    block.get();

    assertThat(notes(first)).containsExactly("a");
  }

  @Test
  void anOutageIsLoggedOnceAndSoIsItsEnd() throws Exception {
    start(Fault.NOT_WRITER, Fault.NOT_WRITER, "60s");

    Future<?> block = export(row("a"));
    await().atMost(PATIENCE).until(() -> second.attempts.get() >= 5);
    assertThat(block).isNotDone();
    second.fault = Fault.NONE;
    block.get();

    assertThat(log).hasSize(2);
    assertThat(log.get(0))
        .contains("ORDERS waits", first.address() + ": a standby", second.address());
    assertThat(log.get(1)).contains("ORDERS flows again");
  }

  @Test
  void aConnectionThatTheDaemonClosedWhileIdleIsOpenedAgainQuietly() throws Exception {
    start(Fault.HANGS_UP_WHEN_IDLE, Fault.NONE, "60s");

    export(row("a")).get();
    export(row("b")).get();

    assertThat(notes(first)).containsExactly("a", "b");
    assertThat(log).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"FROZEN", "NEVER_COMMITS", "NOT_WRITER"})
  void closingHandsTheBlockBackToVoltDbBeforeItReturns(Fault fault) throws Exception {
    start(fault, fault, "999s");
    Future<?> block = export(row("a"));
    await().atMost(PATIENCE).until(() -> first.attempts.get() > 0);

    decoder.sourceNoLongerAdvertised(SOURCE);

    assertThat(block).isDone();
    assertThatThrownBy(block::get).hasCauseInstanceOf(RestartBlockException.class);
  }

  @ParameterizedTest
  @EnumSource(names = {"FROZEN", "NEVER_COMMITS", "NOT_WRITER"})
  void pausingHandsTheBlockBackAndResumingDeliversIt(Fault fault) throws Exception {
    start(fault, fault, "999s");
    Future<?> block = export(row("a"));
    await().atMost(PATIENCE).until(() -> first.attempts.get() > 0);

    decoder.pause();

    assertThatThrownBy(block::get).hasCauseInstanceOf(RestartBlockException.class);
    first.fault = Fault.NONE;
    assertThatThrownBy(export(row("a"))::get).hasCauseInstanceOf(RestartBlockException.class);
    decoder.resume();
    export(row("a")).get();
    assertThat(notes(first)).containsExactly("a");
  }

  @Test
  void resumingDoesNotReopenAClosedDecoder() throws Exception {
    start(Fault.NONE, Fault.NONE, "60s");
    decoder.sourceNoLongerAdvertised(SOURCE);

    decoder.resume();
    decoder.processRow(row("a"));

    assertThatThrownBy(() -> decoder.onBlockCompletion(row("a")))
        .isInstanceOf(RestartBlockException.class);
  }

  @Test
  void anErrorRestartsTheBlockAndLeavesNoHalfRow() throws Exception {
    start(Fault.NONE, Fault.NONE, "60s");
    @SuppressWarnings("serial")
    BigDecimal exhausting =
        new BigDecimal(1) {
          @Override
          public int scale() {
            throw new OutOfMemoryError("injected");
          }
        };

    assertThatThrownBy(export(row("a"), row(exhausting))::get)
        .hasCauseInstanceOf(RestartBlockException.class);
    export(row("a"), row("b")).get();

    assertThat(notes(first)).containsExactly("a", "b");
    assertThat(log.get(0)).contains("OutOfMemoryError: injected");
  }

  @Test
  void aTypeThatCannotBeCarriedHoldsTheBlockAndIsNamed() throws Exception {
    start(Fault.NONE, Fault.NONE, "60s");

    assertThatThrownBy(export(row(VoltType.VOLTTABLE, true))::get)
        .hasCauseInstanceOf(RestartBlockException.class);

    assertThat(log).singleElement().asString().contains("column NOTE has the type");
  }

  @Test
  void aLargeBlockIsSplitIntoFramesUnderTheLimit() throws Exception {
    start(Fault.NONE, Fault.NONE, "60s");
    List<String> notes = IntStream.range(0, 10).mapToObj(n -> ("" + n).repeat(1 << 20)).toList();

    export(notes.stream().map(LakeDecoderTest::row).toArray(ExportRow[]::new)).get();

    assertThat(first.committed).extracting(Block::rows).containsExactly(3, 3, 3, 1);
    assertThat(notes(first).equals(notes)).isTrue();
  }

  @Test
  void rowsOfTwoSchemasInOneBlockAreBothSent() throws Exception {
    start(Fault.NONE, Fault.NONE, "60s");

    export(row("a"), row(VoltType.BIGINT, 7L)).get();

    assertThat(first.committed)
        .extracting(block -> block.schema().column(6).type())
        .containsExactly(ColumnType.VARCHAR, ColumnType.BIGINT);
  }

  /** Makes the calls that VoltDB makes for a block. A normal return acknowledges it. */
  private Future<?> export(ExportRow... rows) {
    return decoder
        .getExecutor()
        .submit(
            () -> {
              decoder.onBlockStart(rows[0]);
              for (ExportRow row : rows) {
                decoder.processRow(row);
              }
              decoder.onBlockCompletion(rows[rows.length - 1]);
              return null;
            });
  }

  private static ExportRow row(Object note) {
    return row(VoltType.STRING, note);
  }

  private static ExportRow row(VoltType type, Object note) {
    List<String> names = new ArrayList<>(Schema.METADATA.stream().map(Column::name).toList());
    List<VoltType> types = new ArrayList<>(Collections.nCopies(names.size(), VoltType.BIGINT));
    names.add("NOTE");
    types.add(type);
    Object[] values = {1L, 2L, 3L, 0L, 5L, (byte) 1, note};
    return new ExportRow("ORDERS", names, types, List.of(), values, null, -1, 0, 0);
  }

  private static List<String> notes(FaultyDaemon daemon) {
    return daemon.committed.stream()
        .flatMap(block -> IntStream.range(0, block.rows()).mapToObj(block.column(6)::getString))
        .toList();
  }
}
