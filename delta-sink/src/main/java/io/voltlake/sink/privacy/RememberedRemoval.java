package io.voltlake.sink.privacy;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnBuilder;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.IdentityRange;
import io.voltlake.sink.commit.Slots;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.lake.Lake;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A removal of exported rows, which could be delivered again. As in a retraction, each row's
 * identity is in a side table before the row goes, so a repeat always finds one or the other.
 */
final class RememberedRemoval extends Removal {
  private static final int BATCH_ROWS = 100_000;
  private static final Schema SCHEMA =
      Schema.ofStream(
          List.of(
              new Column("erased_by", ColumnType.VARCHAR),
              new Column("erased_at", ColumnType.TIMESTAMP)));

  private final StreamTables tables;
  private final TableId.Kind kind;
  private final String who;
  private final long micros;
  private final BlockBuilder unsent = new BlockBuilder(SCHEMA);
  private long unidentified;
  private boolean announced;

  RememberedRemoval(
      StreamTables tables, TableId.Kind kind, RowFinder finder, String who, Instant when)
      throws IOException {
    super(tables.lake().table(tables.name(kind)), finder);
    this.tables = tables;
    this.kind = kind;
    this.who = who;
    this.micros = when.toEpochMilli() * 1000;
  }

  long unidentified() {
    return unidentified;
  }

  @Override
  void leaving(Block rows) throws IOException {
    Block identities = IdentityRange.identitiesOf(rows);
    for (int row = 0; row < rows.rows(); row++) {
      if (identities.column(0).isNull(row)
          || identities.column(1).isNull(row)
          || identities.column(2).isNull(row)) {
        unidentified++;
        continue;
      }
      for (Column column : Schema.METADATA) {
        int source = IdentityRange.COLUMNS.positionOf(column.name());
        ColumnBuilder target = unsent.column(SCHEMA.positionOf(column.name()));
        if (source < 0) {
          target.addNull();
        } else {
          target.addFrom(identities.column(source), row);
        }
      }
      unsent.column(Schema.METADATA.size()).addString(who);
      unsent.column(Schema.METADATA.size() + 1).addLong(micros);
      unsent.endRow();
    }
    if (unsent.rows() >= BATCH_ROWS) {
      beforeCommit();
    }
  }

  @Override
  public void beforeCommit() throws IOException {
    if (unsent.rows() > 0) {
      if (kind == TableId.Kind.RETRACTED && !announced) {
        tables.restartChecksum();
      }
      Batch batch =
          new Batch(
              tables.name(TableId.Kind.ERASED),
              List.of(unsent.build()),
              Map.of(),
              Batch.INCOMPLETE);
      Lake.await(tables.lake().submit(batch));
      announce();
    }
  }

  /**
   * From this commit on, writers look in the side table, and releases that would not are refused.
   */
  private void announce() throws IOException {
    if (announced) {
      return;
    }
    tables
        .lake()
        .table(tables.stream())
        .withCommitter(
            committer ->
                committer.commit(
                    state ->
                        Optional.of(
                            new Change(
                                Change.Purpose.CLAIM,
                                state.definition().atFormat2(),
                                List.of(),
                                List.of(),
                                Map.of(Slots.ERASED_LIST, 1L)))));

    announced = true;
  }
}
