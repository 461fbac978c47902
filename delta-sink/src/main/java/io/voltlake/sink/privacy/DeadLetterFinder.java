package io.voltlake.sink.privacy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.text.BadRecord;
import io.voltlake.sink.text.Dialect;
import io.voltlake.sink.text.Fields;
import io.voltlake.sink.text.Splitter;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** Finds the dead letters whose message has one of the values in the place of its column. */
final class DeadLetterFinder implements RowFinder {
  static final Column MESSAGE = new Column("kafka_value", ColumnType.VARBINARY);
  private static final Set<String> QUOTING = Set.of("kafka_key", MESSAGE.name(), "reason");

  private final Subjects subjects;
  private final List<Schema> versions;
  private final Splitter splitter = new Splitter(Dialect.CSV);
  private long unparsed;

  /** {@code versions} are the columns that the stream's messages may have. */
  DeadLetterFinder(Subjects subjects, List<Schema> versions) {
    this.subjects = subjects;
    this.versions = versions;
  }

  /** How many of the messages seen so far could not be matched to the stream's columns. */
  long unparsed() {
    return unparsed;
  }

  /**
   * Empties some dead letters. Their rows stay, with the topic and the offset, so that the message
   * is not stored again if it is read again.
   */
  static Block emptied(Block letters, BitSet rows) {
    BlockBuilder result = new BlockBuilder(letters.schema());
    for (int row = 0; row < letters.rows(); row++) {
      for (int position = 0; position < letters.schema().size(); position++) {
        if (rows.get(row) && QUOTING.contains(letters.schema().column(position).name())) {
          result.column(position).addNull();
        } else {
          result.column(position).addFrom(letters.column(position), row);
        }
      }
      result.endRow();
    }
    return result.build();
  }

  @Override
  public Schema columnsOf(TableDefinition table) {
    return new Schema(List.of(MESSAGE));
  }

  @Override
  public BitSet rowsIn(Block block) {
    ColumnVector messages = block.column(block.schema().positionOf(MESSAGE.name()));
    BitSet rows = new BitSet();
    for (int row = 0; row < block.rows(); row++) {
      rows.set(
          row, !messages.isNull(row) && matches(messages.getString(row).strip().getBytes(UTF_8)));
    }
    return rows;
  }

  private boolean matches(byte[] message) {
    try {
      Fields fields = splitter.split(message, 0, message.length);
      // A column that the DDL lacks is the usual reason for a dead letter, and comes last.
      for (Schema version : versions) {
        int position = version.positionOf(subjects.column());
        if (position >= 0
            && position < fields.count()
            && subjects.includes(fields.text(position))) {
          return true;
        }
      }
      unparsed += versions.stream().anyMatch(version -> version.size() == fields.count()) ? 0 : 1;
    } catch (BadRecord notCsv) {
      unparsed++;
    }
    return false;
  }
}
