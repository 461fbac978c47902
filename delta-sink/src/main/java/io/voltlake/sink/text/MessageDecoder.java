package io.voltlake.sink.text;

import io.voltlake.connector.row.Block;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Collects the messages of VoltDB's Kafka exporter for one stream. For one thread. */
public final class MessageDecoder {
  /**
   * A batch is many small blocks. One large block would double its buffers again and again, and
   * leave the old ones as garbage.
   */
  private static final int BLOCK_ROWS = 4096;

  private final Splitter splitter = new Splitter(Dialect.CSV);
  private final List<Block> full = new ArrayList<>();
  private final RowDecoder rows;
  private long fullBytes;

  /**
   * Applies the stream's own settings on top of those given.
   *
   * @throws SettingsException if no DDL declares the stream, or it is exported with skipinternals
   *     and at-least-once is not accepted
   */
  public MessageDecoder(String stream, SchemaHistory schemas, Settings settings) {
    StreamVersions versions =
        schemas
            .versionsOf(stream)
            .orElseThrow(
                () ->
                    new SettingsException(
                        "the columns of stream "
                            + stream
                            + " are unknown. Set schema.ddl to a DDL file that creates it"));
    Settings own = settings.forStream(stream);
    rows = new RowDecoder(stream, versions, own.get(TextSettings.SKIP_INTERNALS), own);
  }

  /** As {@link #decode(byte[], int, int, long)}, for a whole array. */
  public void decode(byte[] message, long timestampMicros) throws BadRecord {
    decode(message, 0, message.length, timestampMicros);
  }

  /**
   * Adds a message's row, or fails and adds nothing.
   *
   * @param timestampMicros the message's own time, or a negative number; it stands for the export
   *     time of a row written with skipinternals
   */
  public void decode(byte[] bytes, int offset, int length, long timestampMicros) throws BadRecord {
    int end = offset + length;
    while (end > offset && (bytes[end - 1] == '\n' || bytes[end - 1] == '\r')) {
      end--;
    }
    if (end == offset) {
      throw new BadRecord("the message is empty");
    }
    try {
      rows.add(
          splitter.split(bytes, offset, end),
          timestampMicros < 0 ? RowDecoder.NO_TIME : timestampMicros);
    } catch (BadRecord e) {
      // Any stray text would pass for a row of one VARCHAR, but the exporter always quotes.
      throw e.lacksIdentity() && !splitter.sawExporterForm()
          ? new BadRecord("the message lacks VoltDB's six columns, and is not quoted as it quotes")
          : e;
    }
    if (rows.rows() == BLOCK_ROWS) {
      fullBytes += rows.sizeInBytes();
      full.addAll(rows.cut());
    }
  }

  public long sizeInBytes() {
    return fullBytes + rows.sizeInBytes();
  }

  /** Returns the rows, and lets go of their buffers. */
  public List<Block> drain() {
    List<Block> blocks = Stream.concat(full.stream(), rows.drain().stream()).toList();
    full.clear();
    fullBytes = 0;
    return blocks;
  }
}
