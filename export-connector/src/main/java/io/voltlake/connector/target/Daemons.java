package io.voltlake.connector.target;

import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.DaemonThreads;
import io.voltlake.connector.wire.SinkAddress;
import io.voltlake.connector.wire.SinkConnection;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What all decoders of a target know about its daemons: which one last committed, and which are
 * silent. A silent one is left out until a probe hears from it, so it delays no search for the
 * writer.
 */
final class Daemons {
  /** Token and TLS files are read again this often, so they can be replaced without a restart. */
  private static final long CREDENTIALS_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final ConnectorSettings settings;
  private final Set<SinkAddress> silent = ConcurrentHashMap.newKeySet();
  private final Set<SinkAddress> probed = ConcurrentHashMap.newKeySet();
  private volatile SinkAddress writer;
  private @Nullable Credentials credentials;
  private long credentialsReadAt;

  Daemons(ConnectorSettings settings) {
    this.settings = settings;
    this.writer = settings.sinks().get(0);
  }

  /** All addresses, starting with the last known writer's. */
  List<SinkAddress> inOrder() {
    List<SinkAddress> order = new ArrayList<>(settings.sinks());
    Collections.rotate(order, -order.indexOf(writer));
    return order;
  }

  SinkConnection newConnection(SinkAddress address) {
    return new SinkConnection(address, settings.timeout());
  }

  synchronized Credentials credentials() throws IOException {
    if (credentials == null || System.nanoTime() - credentialsReadAt > CREDENTIALS_NANOS) {
      credentials = settings.readCredentials();
      credentialsReadAt = System.nanoTime();
    }
    return credentials;
  }

  void committedBy(SinkAddress address) {
    writer = address;
    silent.remove(address);
  }

  void fellSilent(SinkAddress address) {
    silent.add(address);
  }

  /** Whether to leave the address out for now. If so, a probe of it is under way. */
  boolean isSilent(SinkAddress address) {
    if (!silent.contains(address)) {
      return false;
    }
    if (probed.add(address)) {
      boolean started = false;
      try {
        DaemonThreads.named("voltlake-probe").newThread(() -> probe(address)).start();
        started = true;
      } finally {
        if (!started) {
          probed.remove(address);
        }
      }
    }
    return true;
  }

  private void probe(SinkAddress address) {
    try (SinkConnection connection = newConnection(address)) {
      connection.connect(credentials());
      silent.remove(address);
    } catch (IOException e) {
      if (!(e instanceof SocketTimeoutException)) {
        silent.remove(address);
      }
    } finally {
      probed.remove(address);
    }
  }
}
