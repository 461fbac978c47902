package io.voltlake.connector.wire;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.Arrays;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** TLS 1.2 or later, for either end of a connection. */
public final class Tls {
  private final SSLContext context;
  private final boolean hasTruststore;

  /** Puts TLS over a socket from which some bytes were read already. */
  interface Layer {
    SSLSocket over(Socket transport, byte[] consumed) throws IOException;
  }

  Tls(SSLContext context, boolean hasTruststore) {
    this.context = context;
    this.hasTruststore = hasTruststore;
    // Sessions outlive their connections, and the default keeps 20,480 of them.
    context.getServerSessionContext().setSessionCacheSize(256);
  }

  /** The daemon's certificate must name the host that was dialled. */
  Layer towards(SinkAddress address) {
    return (transport, consumed) -> {
      SSLSocket socket =
          (SSLSocket)
              context
                  .getSocketFactory()
                  .createSocket(transport, address.host(), address.port(), true);
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      socket.setSSLParameters(parameters);
      return withoutOldProtocols(socket);
    };
  }

  /** A daemon with a truststore demands a certificate of each connector. */
  Layer accepting() {
    return (transport, consumed) -> {
      SSLSocket socket =
          (SSLSocket)
              context
                  .getSocketFactory()
                  .createSocket(transport, new ByteArrayInputStream(consumed), true);
      socket.setNeedClientAuth(hasTruststore);
      return withoutOldProtocols(socket);
    };
  }

  private static SSLSocket withoutOldProtocols(SSLSocket socket) {
    socket.setEnabledProtocols(
        Arrays.stream(socket.getEnabledProtocols())
            .filter(name -> name.compareTo("TLSv1.2") >= 0)
            .toArray(String[]::new));
    return socket;
  }
}
