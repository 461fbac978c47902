package io.voltlake.check.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Free TCP ports below the ephemeral range, so that no outgoing connection takes one while its
 * server is down. A process claims a block by listening on its first port, which keeps concurrent
 * processes apart.
 */
public final class Ports {
  private static final int FIRST = 12_000;
  private static final int BLOCK = 50;
  private static final int BLOCKS = 400;

  private static final List<ServerSocket> CLAIMS = new ArrayList<>();
  private static int next;

  private Ports() {}

  /** A port that this process has not handed out before. */
  public static synchronized int free() {
    while (true) {
      if (next % BLOCK == 0) {
        next = claimBlock() + 1;
      }
      int port = next++;
      if (isFree(port)) {
        return port;
      }
    }
  }

  private static int claimBlock() {
    IOException last = new IOException();
    for (int attempt = 0; attempt < BLOCKS; attempt++) {
      int port = FIRST + BLOCK * ThreadLocalRandom.current().nextInt(BLOCKS);
      try {
        CLAIMS.add(listen(port));
        return port;
      } catch (IOException e) {
        last = e;
      }
    }
    throw new ClusterException("found no free port on loopback: " + last.getMessage(), last);
  }

  private static boolean isFree(int port) {
    try {
      listen(port).close();
      return true;
    } catch (IOException taken) {
      return false;
    }
  }

  private static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
  }
}
