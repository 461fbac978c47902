package io.voltlake.check.pipeline;

import static java.util.Objects.requireNonNull;

import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.minio.FaultProxy;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.stores.AzuriteServer;
import io.voltlake.check.table.S3Access;
import io.voltlake.check.table.TableLocation;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where the lake lies: in a folder, or in a server that daemons reach through a fault proxy. */
public final class Store implements Closeable {
  private static final String AZURITE = "azurite";

  /**
   * @param variables what leads a daemon through the proxy
   */
  private record Server(FaultProxy proxy, Map<String, String> variables, Runnable stop) {}

  private final String uri;
  private final Function<String, TableLocation> locate;
  private final @Nullable Server server;

  private Store(String uri, Function<String, TableLocation> locate, @Nullable Server server) {
    this.uri = uri;
    this.locate = locate;
    this.server = server;
  }

  /**
   * Starts a MinIO on {@code minio} in the directory if asked to. Otherwise opens the lake that
   * {@link #onAzurite} left there, or else the folder {@code lake}.
   */
  public static Store open(Path directory, boolean useMinio) throws IOException {
    if (useMinio) {
      return onMinio(directory);
    }
    if (Files.exists(directory.resolve(AZURITE))) {
      return onAzurite(directory);
    }
    Path lake = Files.createDirectories(directory.resolve("lake")).toAbsolutePath().normalize();
    return new Store(lake.toString(), table -> TableLocation.of(Path.of(table)), null);
  }

  /** Starts an Azurite on {@code azurite} in the directory. */
  public static Store onAzurite(Path directory) throws IOException {
    AzuriteServer azurite = AzuriteServer.start(directory.resolve(AZURITE));
    FaultProxy proxy = FaultProxy.start(azurite.endpoint());
    Map<String, String> variables =
        Map.of("VOLTLAKE_AZURE_CONNECTION_STRING", azurite.connectionString(proxy.endpoint()));
    return new Store(
        azurite.uri("voltlake"),
        table -> TableLocation.inAzure(table, azurite.environment()),
        new Server(proxy, variables, azurite::close));
  }

  private static Store onMinio(Path directory) throws IOException {
    MinioServer minio = MinioServer.start(directory.resolve("minio"));
    FaultProxy proxy = FaultProxy.start(minio.endpoint());
    Map<String, String> variables = new HashMap<>(minio.environment());
    variables.put("VOLTLAKE_S3_ENDPOINT", proxy.endpoint().toString());
    variables.put("VOLTLAKE_S3_REGION", MinioServer.REGION);
    S3Access access =
        S3Access.of(minio.endpoint().toString(), MinioServer.ACCESS_KEY, minio.secretKey());
    return new Store(
        minio.uri("voltlake"),
        table -> TableLocation.of(table, access),
        new Server(proxy, variables, minio::close));
  }

  /** The table of a stream, as a reader reaches it: past the proxy and its faults. */
  public TableLocation table(String stream) {
    return locate.apply(uri + "/" + stream);
  }

  public String uri() {
    return uri;
  }

  public FaultProxy proxy() {
    return requireNonNull(server, "the lake is on disk").proxy();
  }

  DaemonProcess daemon(Path log) {
    return new DaemonProcess(log, uri).environment(server == null ? Map.of() : server.variables());
  }

  @Override
  public void close() throws IOException {
    if (server != null) {
      server.proxy().close();
      server.stop().run();
    }
  }
}
