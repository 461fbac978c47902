package io.voltlake.sink.server;

import io.voltlake.connector.wire.Link;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the open connections. Each stage has its own limit: silent, in a handshake, authenticated.
 * When a stage is full, its oldest idle connection is closed. So a flood of peers that never
 * authenticate cannot push out a connector.
 */
final class Connections {
  static final int MAX_UNAUTHENTICATED = 256;

  private final int maxAdmitted;
  private final Set<Link> silent = new LinkedHashSet<>();
  private final Set<Link> inHandshake = new LinkedHashSet<>();
  private final Set<Link> idle = new LinkedHashSet<>();
  private final Set<Link> busy = new HashSet<>();
  private final List<Set<Link>> all = List.of(silent, inHandshake, idle, busy);
  private boolean closing;

  Connections(int maxAdmitted) {
    this.maxAdmitted = maxAdmitted;
  }

  synchronized void arrived(Link link) {
    if (closing) {
      link.close();
    } else {
      addUnauthenticated(silent, link);
    }
  }

  /** The peer has sent its first byte. */
  synchronized void spoke(Link link) {
    if (silent.remove(link)) {
      addUnauthenticated(inHandshake, link);
    }
  }

  /** Moves an authenticated peer in among the idle; false if every place is taken by a busy one. */
  synchronized boolean admit(Link link) {
    if (busy.size() >= maxAdmitted || !inHandshake.remove(link)) {
      return false;
    }
    if (idle.size() + busy.size() >= maxAdmitted) {
      closeOldest(idle);
    }
    return idle.add(link);
  }

  /** False if the connection was closed meanwhile. */
  synchronized boolean beginWork(Link link) {
    return idle.remove(link) && busy.add(link);
  }

  /** False if the connection should now end. */
  synchronized boolean endWork(Link link) {
    return !closing && busy.remove(link) && idle.add(link);
  }

  /** False if we closed the link ourselves, so that its failure needs no report. */
  synchronized boolean holds(Link link) {
    return all.stream().anyMatch(links -> links.contains(link));
  }

  synchronized void ended(Link link) {
    link.close();
    all.forEach(links -> links.remove(link));
    notifyAll();
  }

  synchronized boolean isClosing() {
    return closing;
  }

  /** Closes every connection, giving the busy ones some time to finish their frame. */
  synchronized void close(Duration grace) throws InterruptedException {
    closing = true;
    closeAll(silent);
    closeAll(inHandshake);
    closeAll(idle);
    long end = System.nanoTime() + grace.toNanos();
    try {
      while (!busy.isEmpty() && end - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      }
    } finally {
      closeAll(busy);
    }
  }

  private static void addUnauthenticated(Set<Link> links, Link link) {
    if (links.size() == MAX_UNAUTHENTICATED) {
      closeOldest(links);
    }
    links.add(link);
  }

  private static void closeOldest(Set<Link> links) {
    Link oldest = links.iterator().next();
    links.remove(oldest);
    oldest.close();
  }

  private static void closeAll(Set<Link> links) {
    links.forEach(Link::close);
    links.clear();
  }
}
