package io.voltlake.sink.server;

import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.Handshake;
import io.voltlake.connector.wire.Link;
import io.voltlake.connector.wire.LogThrottle;
import io.voltlake.connector.wire.Offer;
import io.voltlake.connector.wire.RefusedException;
import io.voltlake.connector.wire.RefusedException.Reason;
import java.io.IOException;
import java.net.ProtocolException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection, from its handshake to its first failure. */
final class Session implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  /**
   * What all sessions of a server share. Unauthenticated peers have their own log throttle, so they
   * cannot crowd out the messages about connectors.
   */
  record Shared(
      Credentials credentials,
      Connections connections,
      Intake intake,
      LogThrottle unauthenticatedLog,
      LogThrottle connectorLog) {}

  private final Link link;
  private final String peer;
  private final Shared server;
  private boolean admitted;
  private String subject = "the connection";

  Session(Link link, String peer, Shared server) {
    this.link = link;
    this.peer = peer;
    this.server = server;
  }

  @Override
  public void run() {
    try {
      if (link.peekInTime() >= 0) { // A port check hangs up without a word, and is no error.
        server.connections().spoke(link);
        Handshake.asDaemon(link, server.credentials());
        serve();
      }
    } catch (RefusedException e) {
      refuse(e);
    } catch (ProtocolException e) {
      refuse(new RefusedException(Reason.MALFORMED, String.valueOf(e.getMessage())));
    } catch (IOException e) {
      if (server.connections().holds(link)) {
        report(e.getClass().getName(), e);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      refuse(new RefusedException(Reason.UNAVAILABLE, "the daemon failed: " + e));
    } catch (OutOfMemoryError e) {
      refuse(
          new RefusedException(
              Reason.UNAVAILABLE,
              "the daemon is out of memory; lower %s or %s, or raise -Xmx in JAVA_OPTS"
                  .formatted(ServerSettings.MEMORY.key(), ServerSettings.MAX_CONNECTIONS.key())));
    } finally {
      server.connections().ended(link);
    }
  }

  private void serve() throws IOException, InterruptedException {
    Connections connections = server.connections();
    admitted = connections.admit(link);
    if (!admitted) {
      link.receive(); // Closing with its offer unread would reset the connection before our answer.
      throw new RefusedException(
          Reason.UNAVAILABLE,
          "all connections are busy; raise " + ServerSettings.MAX_CONNECTIONS.key());
    }
    while (link.peek() >= 0 && connections.beginWork(link)) {
      Offer offer = Offer.read(link.receive());
      subject = "a block of " + offer.stream();
      server.intake().take(link, offer);
      subject = "the connection";
      if (!connections.endWork(link)) {
        return;
      }
    }
  }

  private void refuse(RefusedException refusal) {
    if (refusal.reason() != Reason.NOT_WRITER) { // That is a standby's normal answer.
      report(refusal.reason().name(), refusal);
    }
    try {
      refusal.sendTo(link);
    } catch (IOException e) {
      LOG.debug("{} left before it heard the refusal", peer, e);
    }
  }

  private void report(String kind, IOException failure) {
    LogThrottle throttle = admitted ? server.connectorLog() : server.unauthenticatedLog();
    // The throttle needs a key that repeats. The sink's messages name a new file each time, so we
    // use their kind. Handshake failures differ only in numbers, so we use the rest of the text.
    String cause = admitted ? kind : String.valueOf(failure.getMessage()).replaceAll("[-0-9]", "");
    if (throttle.admits(cause + " " + subject + " " + peer)) {
      LOG.warn("Did not accept {} from {}: {}", subject, peer, failure.getMessage());
    }
  }
}
