package io.voltlake.connector.wire;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A block as the payload of a ROWS frame. Values are copied in neither direction. */
public final class RowsPayload {
  /** VoltDB allows 1,024 columns besides its own six. */
  public static final int MAX_COLUMNS = 2048;

  private RowsPayload() {}

  public static ByteBuffer[] encode(Block block) {
    Schema schema = block.schema();
    Fields head = new Fields().addInt(block.rows()).addInt(schema.size());
    ByteBuffer[] parts = new ByteBuffer[1 + schema.size()];
    for (int position = 0; position < schema.size(); position++) {
      Column column = schema.column(position);
      head.addText(column.name()).addInt(column.type().code());
      parts[1 + position] = block.column(position).encoded();
    }
    parts[0] = head.toBuffer();
    return parts;
  }

  public static Block decode(Frame frame) throws IOException {
    frame.expect(FrameType.ROWS);
    try {
      int rows = frame.readInt();
      Schema schema = readSchema(frame);
      List<ColumnVector> vectors = new ArrayList<>();
      for (Column column : schema.columns()) {
        vectors.add(ColumnVector.read(column.type(), rows, frame.rest()));
      }
      if (frame.rest().hasRemaining()) {
        throw new IllegalArgumentException("bytes follow the last column");
      }
      return new Block(schema, rows, vectors);
    } catch (IllegalArgumentException e) {
      throw new ProtocolException("a ROWS frame is malformed: " + e.getMessage());
    }
  }

  private static Schema readSchema(Frame frame) throws ProtocolException {
    int count = frame.readInt();
    if (count > MAX_COLUMNS) {
      throw new IllegalArgumentException(count + " columns are over the limit of " + MAX_COLUMNS);
    }
    List<Column> columns = new ArrayList<>();
    while (columns.size() < count) {
      columns.add(new Column(frame.readText(), ColumnType.ofCode(frame.readInt())));
    }
    Schema schema = new Schema(columns);
    if (!schema.startsWithMetadata()) {
      throw new IllegalArgumentException("its first columns must be " + Schema.METADATA);
    }
    return schema;
  }
}
