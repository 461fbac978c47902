package io.voltlake.sink.server;

import io.voltlake.connector.wire.Link;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the open connections. Room is made by closing the one that has done nothing for longest,
 * and a stranger can only ever displace another stranger.
 */
final class Connections {
  static final int MAX_STRANGERS = 256;

  private final int maxAdmitted;
  private final Set<Link> strangers = new LinkedHashSet<>();
  private final Set<Link> idle = new LinkedHashSet<>();
  private final Set<Link> busy = new HashSet<>();
  private boolean closing;

  Connections(int maxAdmitted) {
    this.maxAdmitted = maxAdmitted;
  }

  synchronized void arrived(Link link) {
    if (closing) {
      link.close();
      return;
    }
    if (strangers.size() == MAX_STRANGERS) {
      closeOldest(strangers);
    }
    strangers.add(link);
  }

  /** Moves an authenticated peer in among the idle; false if every place is taken by a busy one. */
  synchronized boolean admit(Link link) {
    if (busy.size() >= maxAdmitted || !strangers.remove(link)) {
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

  /** Whether the link is still counted, as opposed to closed from here. */
  synchronized boolean holds(Link link) {
    return strangers.contains(link) || busy.contains(link) || idle.contains(link);
  }

  synchronized void ended(Link link) {
    link.close();
    strangers.remove(link);
    idle.remove(link);
    busy.remove(link);
    notifyAll();
  }

  synchronized boolean isClosing() {
    return closing;
  }

  /** Closes every connection, giving the busy ones some time to finish their frame. */
  synchronized void close(Duration grace) throws InterruptedException {
    closing = true;
    closeAll(strangers);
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
