package io.voltlake.check.audit;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.voltdb.VoltTable;
import org.voltdb.client.Client;
import org.voltdb.client.ClientConfig;
import org.voltdb.client.ClientFactory;
import org.voltdb.client.ClientResponse;
import org.voltdb.client.ProcCallException;

/** A client of the database under audit. */
final class VoltConnection implements Closeable {
  private final Client client;
  private final String servers;

  /** VoltDB answered, and said no. */
  static final class RefusedException extends Exception {
    private static final long serialVersionUID = 1L;

    RefusedException(ProcCallException cause) {
      super(cause.getMessage(), cause);
    }
  }

  VoltConnection(VoltSource source) {
    servers = source.servers();
    client = client(source);
    String problem = "";
    for (String server : servers.split(",", -1)) {
      try {
        client.createConnection(server.strip());
        return;
      } catch (IOException | IllegalArgumentException e) {
        problem = String.valueOf(e.getMessage());
      }
    }
    close();
    throw new CannotAuditException(
        "Cannot connect to VoltDB at %s: %s. Check --volt, --volt-user and the password. Give --volt-truststore if, and only if, VoltDB uses TLS."
            .formatted(servers, problem));
  }

  private static Client client(VoltSource source) {
    ClientConfig config = new ClientConfig(source.login().user(), source.login().password());
    if (source.tls().isEmpty()) {
      return ClientFactory.createClient(config);
    }
    VoltSource.Tls tls = source.tls().get();
    try {
      config.setTrustStore(tls.trustStore().toString(), tls.password());
      config.enableSSL();
      return ClientFactory.createClient(config);
    } catch (IllegalArgumentException e) {
      throw new CannotAuditException(
          "Cannot use the trust store %s: %s. Check the file and its password."
              .formatted(tls, Failures.reason(e)),
          e);
    }
  }

  VoltTable call(String procedure, Object... arguments) throws RefusedException {
    try {
      return client.callProcedure(procedure, arguments).getResults()[0];
    } catch (ProcCallException e) {
      ClientResponse response = e.getClientResponse();
      byte status = response == null ? ClientResponse.CONNECTION_LOST : response.getStatus();
      if (status == ClientResponse.CONNECTION_LOST || status == ClientResponse.CONNECTION_TIMEOUT) {
        throw lost(e);
      }
      throw new RefusedException(e);
    } catch (IOException e) {
      throw lost(e);
    }
  }

  /** When the database last started, in microseconds. */
  long databaseStarted() {
    return (Long) client.getInstanceId()[0] * 1000;
  }

  VoltTable query(String sql, List<Object> parameters) throws RefusedException {
    return call("@AdHoc", Stream.concat(Stream.of(sql), parameters.stream()).toArray());
  }

  private CannotAuditException lost(Exception cause) {
    return new CannotAuditException(
        "VoltDB at " + servers + " stopped answering: " + cause.getMessage(), cause);
  }

  @Override
  public void close() {
    try {
      client.close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
