package io.voltlake.sink.storage;

import io.minio.Http;
import io.minio.errors.MinioException;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.net.SocketFactory;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;

/** The HTTP client: its time-outs, its pool and whom it trusts. */
final class S3Connections {
  /** A request that trickles along is cut off after this many times {@code s3.timeout}. */
  private static final int WHOLE_CALL_TIMEOUTS = 12;

  private S3Connections() {}

  static OkHttpClient open(Settings settings) {
    Duration timeout = settings.get(StorageSettings.TIMEOUT);
    OkHttpClient http =
        new OkHttpClient.Builder()
            .protocols(List.of(Protocol.HTTP_1_1))
            .followRedirects(false)
            .socketFactory(new UndelayedSockets())
            // Amazon S3 closes a connection that is idle for 20 s.
            .connectionPool(new ConnectionPool(128, 15, TimeUnit.SECONDS))
            .connectTimeout(timeout)
            .readTimeout(timeout)
            .writeTimeout(timeout)
            .callTimeout(timeout.multipliedBy(WHOLE_CALL_TIMEOUTS))
            .build();
    return settings.find(StorageSettings.CA_FILE).map(file -> trusting(http, file)).orElse(http);
  }

  private static OkHttpClient trusting(OkHttpClient http, Path file) {
    try {
      if (Files.size(file) > 0) {
        return Http.enableExternalCertificates(http, file.toString(), null);
      }
    } catch (IOException | MinioException unreadable) {
      // Reported below, in the user's terms.
    }
    throw new SettingsException("s3.ca.file=" + file + ": not a readable file of PEM certificates");
  }

  /** With Nagle's algorithm, the tail of each request could wait 40 ms for a delayed ACK. */
  private static final class UndelayedSockets extends SocketFactory {
    @Override
    public Socket createSocket() throws IOException {
      return undelayed(new Socket());
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
      return undelayed(new Socket(host, port));
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
      return undelayed(new Socket(host, port));
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort)
        throws IOException {
      return undelayed(new Socket(host, port, local, localPort));
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
        throws IOException {
      return undelayed(new Socket(host, port, local, localPort));
    }

    private static Socket undelayed(Socket socket) throws IOException {
      socket.setTcpNoDelay(true);
      return socket;
    }
  }
}
