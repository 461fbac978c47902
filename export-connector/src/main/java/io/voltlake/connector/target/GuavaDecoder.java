package io.voltlake.connector.target;

import com.google_voltpatches.common.util.concurrent.ListeningExecutorService;
import com.google_voltpatches.common.util.concurrent.MoreExecutors;
import org.voltdb.export.AdvertisedDataSource;

/**
 * Offers a decoder's thread to VoltDB. This is the only class that names Guava, and {@link
 * GuavaLinker} loads it with the package name that the running server uses.
 */
final class GuavaDecoder extends LakeDecoder {
  private final ListeningExecutorService executor = MoreExecutors.listeningDecorator(thread());

  GuavaDecoder(AdvertisedDataSource source, BlockSender sender, ExportLog log) {
    super(source, sender, log);
  }

  @Override
  public ListeningExecutorService getExecutor() {
    return executor;
  }
}
