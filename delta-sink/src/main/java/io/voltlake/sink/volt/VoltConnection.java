package io.voltlake.sink.volt;

import io.voltlake.connector.wire.DaemonThreads;
import io.voltlake.sink.config.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.voltdb.VoltTable;
import org.voltdb.client.Client;
import org.voltdb.client.ClientConfig;
import org.voltdb.client.ClientFactory;
import org.voltdb.client.ClientResponse;
import org.voltdb.client.ProcCallException;

/**
 * A client connection to one of VoltDB's nodes, which passes calls on to the others. It connects at
 * the first call, and after a failure the next call tries the next server. No call is repeated.
 * Safe for many threads.
 */
public final class VoltConnection implements Closeable {
  /** The answer to a call, and when the cluster that gave it started, in microseconds. */
  record Answer(VoltTable table, long databaseStarted) {}

  /** VoltDB answered, and refused the call. */
  public static final class Refused extends IOException {
    private static final long serialVersionUID = 1;

    Refused(String message, Throwable cause) {
      super(message, cause);
    }
  }

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(30);

  private record Session(Client client, String server, long databaseStarted) {}

  private final Settings settings;
  private final List<String> servers;
  private @Nullable Session session;
  private int next;
  private boolean closed;

  /** To the servers in {@code volt.servers}. */
  VoltConnection(Settings settings) {
    this(settings, settings.get(VoltSettings.SERVERS));
  }

  /** To other servers, with the user and the TLS of the settings. */
  public VoltConnection(Settings settings, List<String> servers) {
    VoltSettings.check(settings);
    this.settings = settings;
    this.servers = List.copyOf(servers);
  }

  /** Calls a procedure and returns its first table. SQL is {@code call("@AdHoc", sql, ...)}. */
  public VoltTable call(String procedure, Object... arguments) throws IOException {
    return ask(procedure, arguments).table();
  }

  /** As {@link #call}, for a caller that must notice a recovery between two calls. */
  Answer ask(String procedure, Object... arguments) throws IOException {
    Session current = session();
    try {
      VoltTable[] results = current.client().callProcedure(procedure, arguments).getResults();
      return new Answer(results[0], current.databaseStarted());
    } catch (ProcCallException e) {
      byte status = e.getClientResponse().getStatus();
      if (status == ClientResponse.UNEXPECTED_FAILURE
          || status == ClientResponse.GRACEFUL_FAILURE
          || status == ClientResponse.USER_ABORT) {
        throw new Refused(refusal(procedure, String.valueOf(e.getMessage())), e);
      }
      throw lost(current, procedure, e);
    } catch (IOException e) {
      throw lost(current, procedure, e);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    disconnect();
  }

  private static String refusal(String procedure, String reason) {
    String permission = reason.contains("admin permission") ? "ADMIN" : "SQLREAD";
    return "VoltDB refused %s: %s.%s"
        .formatted(
            procedure,
            reason.replaceFirst("\\.$", ""),
            reason.contains("permission")
                ? " Give volt.user a role with the " + permission + " permission."
                : "");
  }

  @SuppressWarnings("ReferenceEquality") // Another thread may have reconnected already.
  private synchronized IOException lost(Session failed, String procedure, Exception cause) {
    if (session == failed) {
      disconnect();
    }
    return new IOException(
        "VoltDB at %s did not answer %s: %s."
            .formatted(failed.server(), procedure, cause.getMessage()),
        cause);
  }

  private synchronized Session session() throws IOException {
    if (closed) {
      throw new IOException("the connection to VoltDB is closed");
    } else if (session != null && !session.client().getConnectedHostList().isEmpty()) {
      return session;
    }
    disconnect();
    List<String> failures = new ArrayList<>();
    for (int tried = 0; tried < servers.size(); tried++) {
      String server = servers.get(next);
      next = (next + 1) % servers.size();
      try {
        session = connect(server);
        return session;
      } catch (ExecutionException e) {
        failures.add(
            server + " (" + String.valueOf(e.getCause()).replaceFirst("^[\\w.]+: ", "") + ")");
      } catch (TimeoutException e) {
        failures.add(server + " (no answer)");
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted while connecting to VoltDB");
      }
    }
    String all = String.join(", ", failures);
    throw new IOException(
        "cannot connect to VoltDB at %s. Check %s."
            .formatted(
                all,
                all.contains("Authentication rejected")
                    ? "volt.user and volt.password"
                    : "that it is running, and that volt.tls.truststore is set, and right, if it uses TLS"));
  }

  /** The client has no time limit on connecting, so that is done on a thread we can abandon. */
  private Session connect(String server)
      throws IOException, ExecutionException, TimeoutException, InterruptedException {
    Client client = newClient();
    FutureTask<Session> connecting =
        new FutureTask<>(
            () -> {
              client.createConnection(server);
              return new Session(client, server, (Long) client.getInstanceId()[0] * 1000);
            });
    inBackground(connecting);
    try {
      return connecting.get(CONNECT_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException | InterruptedException e) {
      connecting.cancel(true);
      closeInBackground(client);
      throw e;
    }
  }

  private Client newClient() throws IOException {
    ClientConfig config =
        new ClientConfig(
            settings.find(VoltSettings.USER).orElse(""),
            settings.find(VoltSettings.PASSWORD).orElse(""));
    config.setClientAffinity(false);
    config.setProcedureCallTimeout(CALL_TIMEOUT.toMillis());
    config.setConnectionResponseTimeout(SILENCE_TIMEOUT.toMillis());
    if (settings.find(VoltSettings.TRUSTSTORE).isEmpty()) {
      return ClientFactory.createClient(config);
    }
    Path truststore = Truststore.temporaryCopy(settings);
    try {
      config.setTrustStore(truststore.toString(), Truststore.PASSWORD);
      config.enableSSL();
      return ClientFactory.createClient(config);
    } finally {
      Files.delete(truststore);
    }
  }

  private void disconnect() {
    if (session != null) {
      closeInBackground(session.client());
      session = null;
    }
  }

  /** A client that has lost its server takes ten seconds to close. */
  private static void closeInBackground(Client client) {
    inBackground(
        new FutureTask<>(
            () -> {
              client.close();
              return client;
            }));
  }

  private static void inBackground(Runnable task) {
    DaemonThreads.named("voltlake-volt-connection").newThread(task).start();
  }
}
