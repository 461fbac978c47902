package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MessageDecoderTest {
  private static final long CHANGE = Instant.parse("2026-06-01T00:00:00Z").toEpochMilli() * 1000;

  @TempDir Path folder;
  private final Map<String, String> settings = new HashMap<>();

  @BeforeEach
  void declareTwoVersions() throws IOException {
    Path first = Files.writeString(folder.resolve("1.sql"), "CREATE STREAM s (id INT, t VARCHAR);");
    Path second = Files.writeString(folder.resolve("2.sql"), "ALTER STREAM s ADD n INT BEFORE t;");
    settings.put("schema.ddl", first.toString());
    settings.put("schema.changes", "2026-06-01T00:00:00Z=" + second);
  }

  @Test
  void readsEachRowByTheVersionOfItsExportTime() throws BadRecord {
    MessageDecoder decoder = decoder();
    decoder.decode(message(CHANGE, "2", "5", "new"), -1);
    decoder.decode(message(CHANGE - 1000, "1", "old"), -1);

    List<Block> blocks = decoder.drain();

    assertThat(blocks).hasSize(2);
    assertThat(blocks.get(0).column(7).getString(0)).isEqualTo("old");
    assertThat(blocks.get(1).column(8).getString(0)).isEqualTo("new");
    assertThat(IntStream.range(0, 6).mapToObj(at -> blocks.get(1).column(at).getLong(0)))
        .containsExactly(3619631923298305L, CHANGE, 7L, 1L, 4294967296L, 1L);

    assertThat(decoder.drain()).isEmpty();
  }

  @Test
  void countsAndReturnsEveryRowOfALargeBatch() throws BadRecord {
    MessageDecoder decoder = decoder();
    for (int id = 0; id < 10_000; id++) {
      decoder.decode(message(1000, Integer.toString(id), "text"), -1);
    }
    long size = decoder.sizeInBytes();

    List<Block> blocks = decoder.drain();

    assertThat(blocks.stream().mapToLong(Block::sizeInBytes).sum()).isEqualTo(size);
    assertThat(
            blocks.stream()
                .flatMapToInt(
                    block ->
                        IntStream.range(0, block.rows())
                            .map(row -> (int) block.column(6).getLong(row)))
                .toArray())
        .isEqualTo(IntStream.range(0, 10_000).toArray());
    assertThat(decoder.sizeInBytes()).isZero();
  }

  @Test
  void refusesARowThatFitsOnlyAnotherTimesVersion() {
    assertThatThrownBy(() -> decoder().decode(message(CHANGE + 1000, "1", "old"), -1))
        .hasMessageContainingAll("8 fields", "gives 9", "2026-06-01T00:00:00.001Z");
  }

  @Test
  void letsTheWidthDecideOnlyWithinTheTolerance() throws BadRecord {
    settings.put("schema.tolerance", "1s");
    MessageDecoder decoder = decoder();
    decoder.decode(message(CHANGE + 999_000, "1", "old"), -1);
    decoder.decode(message(CHANGE - 999_000, "2", "5", "new"), -1);

    assertThat(decoder.drain()).extracting(Block::rows).containsExactly(1, 1);
    assertThatThrownBy(() -> decoder.decode(message(CHANGE + 2_000_000, "1", "old"), -1))
        .isInstanceOf(BadRecord.class);
  }

  @Test
  void addsNothingOfABadMessage() throws BadRecord {
    MessageDecoder decoder = decoder();
    byte[] latin1 = new String(message(1000, "1", "Zoë"), UTF_8).getBytes(ISO_8859_1);
    assertThatThrownBy(() -> decoder.decode(latin1, -1))
        .hasMessageContainingAll("column t", "UTF-8");
    decoder.decode(message(1000, "2", "Zoë"), -1);

    Block block = decoder.drain().get(0);

    assertThat(block.rows()).isOne();
    assertThat(block.column(6).getLong(0)).isEqualTo(2);
    assertThat(block.column(7).getString(0)).isEqualTo("Zoë");
  }

  @Test
  void refusesAnExportTimeInMilliseconds() {
    assertThatThrownBy(() -> decoder().decode(message(CHANGE / 1000, "1", "a"), -1))
        .hasMessageContaining("milliseconds");
  }

  @Test
  void tellsSkipinternalsFromGarbage() {
    assertThatThrownBy(() -> decoder().decode("\"1\",\"a\"".getBytes(UTF_8), -1))
        .hasMessageContaining("skipinternals")
        .matches(failure -> ((BadRecord) failure).lacksIdentity());
    assertThatThrownBy(() -> decoder().decode("1,not ours".getBytes(UTF_8), -1))
        .matches(failure -> !((BadRecord) failure).lacksIdentity());
  }

  @Test
  void takesRowsWithoutIdentityOnlyOnceDuplicatesAreAccepted() throws BadRecord {
    settings.put("stream.s.export.skipinternals", "true");
    assertThatThrownBy(this::decoder).hasMessageContaining("export.at.least.once");
    settings.put("export.at.least.once", "true");
    MessageDecoder decoder = decoder();
    decoder.decode("\"1\",\"a\"".getBytes(UTF_8), 5000);

    Block block = decoder.drain().get(0);

    assertThat(block.column(Schema.SEQUENCE_NUMBER).isNull(0)).isTrue();
    assertThat(block.column(Schema.EXPORT_TIMESTAMP).getLong(0)).isEqualTo(5000);
    assertThat(block.column(7).getString(0)).isEqualTo("a");
  }

  @Test
  void refusesAStreamThatNoDdlDeclares() {
    Settings all = new Settings(settings);

    assertThatThrownBy(() -> new MessageDecoder("other", SchemaHistory.load(all), all))
        .hasMessageContainingAll("other", "schema.ddl");
  }

  private MessageDecoder decoder() {
    Settings all = new Settings(settings);
    return new MessageDecoder("S", SchemaHistory.load(all), all);
  }

  private static byte[] message(long micros, String... own) {
    return Stream.concat(
            Stream.of("3619631923298305", Long.toString(micros), "7", "1", "4294967296", "1"),
            Stream.of(own))
        .collect(Collectors.joining("\",\"", "\"", "\""))
        .getBytes(UTF_8);
  }
}
