package io.voltlake.check.witness;

import com.google_voltpatches.common.util.concurrent.ListeningExecutorService;
import java.io.IOException;
import org.voltdb.export.AdvertisedDataSource;
import org.voltdb.exportclient.ExportDecoderBase;
import org.voltdb.exportclient.ExportRow;
import org.voltdb.exportclient.ExportRowSchema;

/** Journals each row before the target sees it, and each acknowledgement before VoltDB does. */
final class WitnessDecoder extends ExportDecoderBase {
  private final ExportDecoderBase target;
  private final Journal journal;
  private long block;

  private interface Step {
    void run() throws RestartBlockException, IOException;
  }

  WitnessDecoder(AdvertisedDataSource source, ExportDecoderBase target, Journal journal) {
    super(source);
    this.target = target;
    this.journal = journal;
  }

  @Override
  public void onBlockStart(ExportRow row) throws RestartBlockException {
    block = journal.nextBlock();
    watch(
        () -> {
          try {
            target.onBlockStart(row);
          } catch (RuntimeException | Error e) {
            // VoltDB now drops the block unseen. Its first row is the evidence that it was offered.
            journal.delivered(block, row.tableName, exported(row));
            throw e;
          }
        });
  }

  @Override
  public boolean processRow(ExportRow row) throws RestartBlockException {
    watch(
        () -> {
          journal.delivered(block, row.tableName, exported(row));
          target.processRow(row);
        });
    return true;
  }

  @Override
  public void onBlockCompletion(ExportRow row) throws RestartBlockException {
    watch(
        () -> {
          target.onBlockCompletion(row);
          journal.acknowledged(block, System.currentTimeMillis());
        });
  }

  private void watch(Step step) throws RestartBlockException {
    try {
      try {
        step.run();
      } catch (RuntimeException | Error e) {
        // VoltDB treats any such exception as an acknowledgement, and drops the block.
        journal.acknowledged(block, System.currentTimeMillis());
        throw e;
      }
    } catch (IOException e) {
      throw new RestartBlockException("the witness cannot write its journal", e, true);
    }
  }

  private static ExportedRow exported(ExportRow row) {
    return new ExportedRow(
        number(row, "VOLT_PARTITION_ID"),
        number(row, "VOLT_EXPORT_SEQUENCE_NUMBER"),
        number(row, "VOLT_EXPORT_TIMESTAMP"),
        number(row, "ID"),
        String.valueOf(row.values[row.names.indexOf("PAYLOAD")]));
  }

  private static long number(ExportRow row, String column) {
    return ((Number) row.values[row.names.indexOf(column)]).longValue();
  }

  @Override
  public ListeningExecutorService getExecutor() {
    return target.getExecutor();
  }

  @Override
  public void setExportRowSchema(ExportRowSchema schema) {
    super.setExportRowSchema(schema);
    target.setExportRowSchema(schema);
  }

  @Override
  public void pause() {
    target.pause();
  }

  @Override
  public void resume() {
    target.resume();
  }

  @Override
  public void sourceNoLongerAdvertised(AdvertisedDataSource source) {
    target.sourceNoLongerAdvertised(source);
  }
}
