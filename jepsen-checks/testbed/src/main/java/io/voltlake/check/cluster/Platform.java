package io.voltlake.check.cluster;

import java.util.Set;

/** Whether this machine can run the VoltDB server, whose engine is a native library. */
public final class Platform {
  private Platform() {}

  /** Fails with a plain explanation if it cannot. */
  public static void requireVoltDb() {
    requireVoltDb(System.getProperty("os.name"), System.getProperty("os.arch"));
  }

  static void requireVoltDb(String os, String architecture) {
    boolean system = os.startsWith("Linux") || os.startsWith("Mac");
    if (!system || !Set.of("amd64", "x86_64").contains(architecture)) {
      throw new ClusterException(
          ("This platform (%s on %s) cannot run VoltDB: the server on Maven Central is built only"
                  + " for Linux and macOS on x86-64. Use such a machine or, on Apple silicon, an"
                  + " x86-64 JDK under Rosetta. The daemon itself does not have this limit.")
              .formatted(os, architecture));
    }
  }
}
