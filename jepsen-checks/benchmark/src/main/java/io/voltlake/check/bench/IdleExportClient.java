package io.voltlake.check.bench;

import com.google_voltpatches.common.util.concurrent.ListeningExecutorService;
import com.google_voltpatches.common.util.concurrent.MoreExecutors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import org.voltdb.export.AdvertisedDataSource;
import org.voltdb.exportclient.ExportClientBase;
import org.voltdb.exportclient.ExportDecoderBase;
import org.voltdb.exportclient.ExportRow;

/**
 * The yardstick: a connector that does nothing, on one thread a partition as ours has. While the
 * file named by its {@code gate} property exists it takes no block, so that a backlog builds.
 */
public final class IdleExportClient extends ExportClientBase {
  private Path gate = Path.of("gate");

  @Override
  public void configure(Properties properties) {
    gate = Path.of(properties.getProperty("gate"));
  }

  @Override
  public ExportDecoderBase constructExportDecoder(AdvertisedDataSource source) {
    return new Decoder(source, gate);
  }

  private static final class Decoder extends ExportDecoderBase {
    private final Path gate;
    private final ListeningExecutorService executor =
        MoreExecutors.listeningDecorator(Executors.newSingleThreadExecutor());

    Decoder(AdvertisedDataSource source, Path gate) {
      super(source);
      this.gate = gate;
    }

    @Override
    public void onBlockStart(ExportRow row) {
      while (Files.exists(gate) && !executor.isShutdown()) {
        LockSupport.parkNanos(2_000_000);
      }
    }

    @Override
    public boolean processRow(ExportRow row) {
      return true;
    }

    @Override
    public ListeningExecutorService getExecutor() {
      return executor;
    }

    @Override
    public void sourceNoLongerAdvertised(AdvertisedDataSource source) {
      executor.shutdown();
    }
  }
}
