package io.voltlake.sink.storage;

import io.minio.Http;
import io.minio.errors.MinioException;
import io.voltlake.connector.wire.DaemonThreads;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.net.SocketFactory;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.ConnectionPool;
import okhttp3.Dispatcher;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;

/** The HTTP client under the SDKs: its time-outs, its pools and whom it trusts. */
final class Connections {
  /** A request that trickles along is cut off after this many times {@code s3.timeout}. */
  private static final int WHOLE_CALL_TIMEOUTS = 12;

  private Connections() {}

  static OkHttpClient open(Settings settings) {
    Duration timeout = settings.get(StorageSettings.TIMEOUT);
    OkHttpClient http =
        new OkHttpClient.Builder()
            .dispatcher(unlimitedDispatcher())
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

  /** Ends the requests under way, and drops the idle connections. */
  static void close(OkHttpClient http) {
    http.dispatcher().cancelAll();
    http.dispatcher().executorService().shutdown();
    http.connectionPool().evictAll();
  }

  /** Says why a server gave no answer, and names the setting that holds its address. */
  static IOException explain(IOException cause, String server, String setting) {
    String reason = reason(cause);
    if (cause instanceof SSLPeerUnverifiedException) {
      return new StoreRefusal(
          "the certificate of %s is for another name. Check %s.".formatted(server, setting));
    }
    if (cause.getCause() instanceof CertificateException) {
      return new StoreRefusal(
          "the certificate of %s is not trusted (%s). Put its CA in s3.ca.file."
              .formatted(server, reason));
    }
    if (cause instanceof SSLException && reason.matches(".*(plaintext|nrecognized|parse TLS).*")) {
      return new StoreRefusal(
          "%s does not speak TLS. Check the scheme of %s.".formatted(server, setting));
    }
    return new IOException(
        "no answer from %s (%s). Check %s, and that the store is up."
            .formatted(server, reason, setting),
        cause);
  }

  private static String reason(Throwable failure) {
    if (failure instanceof UnknownHostException) {
      return "unknown host";
    }
    Throwable cause = failure.getCause();
    if (cause != null && cause.getMessage() != null) {
      return reason(cause);
    }
    return Objects.requireNonNullElse(failure.getMessage(), failure.toString())
        .replaceAll("\\s+", " ");
  }

  /**
   * By default OkHttp runs five requests to a host at a time, so one table's commit would wait for
   * other tables. Every caller waits for its own request, and that bounds their number.
   */
  private static Dispatcher unlimitedDispatcher() {
    Dispatcher dispatcher =
        new Dispatcher(Executors.newCachedThreadPool(DaemonThreads.named("store-request")));
    dispatcher.setMaxRequests(Integer.MAX_VALUE);
    dispatcher.setMaxRequestsPerHost(Integer.MAX_VALUE);
    return dispatcher;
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
