package io.voltlake.check.pipeline;

import static java.util.Objects.requireNonNull;

import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.table.S3Access;
import io.voltlake.check.table.TableLocation;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where the lake lies: in a folder, or in a MinIO that daemons reach through a fault proxy. */
public final class Store implements Closeable {
  private final String uri;
  private final @Nullable MinioServer minio;
  private final @Nullable FaultProxy proxy;

  private Store(String uri, @Nullable MinioServer minio, @Nullable FaultProxy proxy) {
    this.uri = uri;
    this.minio = minio;
    this.proxy = proxy;
  }

  /** Opens {@code lake} in the directory, or starts a MinIO on {@code minio} there. */
  public static Store open(Path directory, boolean useMinio) throws IOException {
    if (!useMinio) {
      Path lake = Files.createDirectories(directory.resolve("lake"));
      return new Store(lake.toAbsolutePath().normalize().toString(), null, null);
    }
    MinioServer minio = MinioServer.start(directory.resolve("minio"));
    return new Store(minio.uri("voltlake"), minio, FaultProxy.start(minio.endpoint()));
  }

  /** The table of a stream, as a reader reaches it: past the proxy and its faults. */
  public TableLocation table(String stream) {
    if (minio == null) {
      return TableLocation.of(Path.of(uri, stream));
    }
    S3Access access =
        S3Access.of(minio.endpoint().toString(), MinioServer.ACCESS_KEY, minio.secretKey());
    return TableLocation.of(uri + "/" + stream, access);
  }

  public String uri() {
    return uri;
  }

  public FaultProxy proxy() {
    return requireNonNull(proxy, "the lake is not on MinIO");
  }

  DaemonProcess daemon(Path log) {
    DaemonProcess daemon = new DaemonProcess(log, uri);
    return minio == null ? daemon : daemon.set(proxy().settings()).environment(minio.environment());
  }

  @Override
  public void close() throws IOException {
    if (minio != null) {
      minio.close();
      proxy().close();
    }
  }
}
