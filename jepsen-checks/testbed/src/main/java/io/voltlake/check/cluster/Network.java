package io.voltlake.check.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Hosts in network namespaces of their own, joined by a bridge, between which packets can be
 * dropped. It must be built inside {@link #isolation}, so the machine's own network is never
 * touched. The namespaces have no names, so they vanish with their last process.
 */
public final class Network implements AutoCloseable {
  /** Where the hosts reach this process and its other children. */
  public static final String BRIDGE_ADDRESS = "198.18.0.1";

  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final String PROBE =
      "ip link add name probe type bridge && ip link add name p0 type veth peer name p1"
          + " && nft add table inet probe && nsenter --version";

  private final Path log;
  private final List<Child> holders = new ArrayList<>();
  private final List<Host> hosts = new ArrayList<>();

  private Network(Path log) {
    this.log = log;
  }

  /**
   * The words that go before a command to give it an empty network of its own.
   *
   * @throws ClusterException if this user or machine cannot do that
   */
  public static Host isolation(Path log) {
    String problem = "";
    for (String words : List.of("unshare --net", "unshare --user --map-root-user --net")) {
      Host isolated = new Host(BRIDGE_ADDRESS, List.of(words.split(" ")));
      try (Child probe = Child.start("unshare", log, isolated.command(shell(PROBE)))) {
        if (probe.awaitExit(LIMIT) == 0) {
          return isolated;
        }
        problem = probe.output().strip();
      } catch (ClusterException e) {
        problem = String.valueOf(e.getMessage());
      }
    }
    throw new ClusterException(
        "the fault partition needs the privilege to create network namespaces: run it as root, or"
            + " allow user namespaces, on Linux with unshare, nsenter, ip and nft installed ("
            + problem
            + ")");
  }

  public static Network build(int hostCount, Path log) {
    requireEmptyNetwork();
    Network network = new Network(log);
    try {
      network.run(
          Host.LOOPBACK,
          "ip link set lo up; ip link add name bridge0 type bridge; ip link set bridge0 up;"
              + (" ip address add " + BRIDGE_ADDRESS + "/24 dev bridge0"));
      for (int i = 0; i < hostCount; i++) {
        network.addHost(i);
      }
      return network;
    } catch (RuntimeException e) {
      network.close();
      throw e;
    }
  }

  public List<Host> hosts() {
    return List.copyOf(hosts);
  }

  /** Silently drops every packet between the host and the addresses, in both directions. */
  public void cut(Host host, List<String> addresses) {
    run(
        host,
        """
        nft -f - <<END
        table ip partition {
          set far { type ipv4_addr; elements = { %s } }
          chain input { type filter hook input priority 0; ip saddr @far drop; }
          chain output { type filter hook output priority 0; ip daddr @far drop; }
        }
        END
        """
            .formatted(String.join(", ", addresses)));
  }

  public void heal(Host host) {
    run(host, "nft delete table ip partition");
  }

  @Override
  public void close() {
    holders.forEach(Child::kill);
  }

  private static void requireEmptyNetwork() {
    try (Stream<String> routes = Files.lines(Path.of("/proc/self/net/route"))) {
      if (routes.count() > 1) {
        throw new ClusterException("refusing to change a network that is in use");
      }
    } catch (IOException e) {
      throw new ClusterException("cannot read this process's routes: " + e, e);
    }
  }

  private void addHost(int index) {
    Host fresh = new Host("", List.of("unshare", "--net"));
    Child holder = Child.start("unshare", log, fresh.command(shell("echo held; exec cat")));
    holders.add(holder);
    holder.awaitLine("held", LIMIT);
    String address = "198.18.0." + (10 + index);
    Host host = new Host(address, List.of("nsenter", "--net=/proc/" + holder.pid() + "/ns/net"));
    run(
        Host.LOOPBACK,
        "ip link add name host%1$s type veth peer name eth0 netns %2$s;"
                .formatted(index, holder.pid())
            + (" ip link set host" + index + " master bridge0 up"));
    run(host, "ip link set lo up; ip link set eth0 up; ip address add " + address + "/24 dev eth0");
    hosts.add(host);
  }

  private void run(Host host, String script) {
    try (Child child = Child.start("a network command", log, host.command(shell(script)))) {
      child.awaitSuccess(LIMIT);
    }
  }

  /** An ordinary user's PATH often lacks the folders of ip and nft. */
  private static List<String> shell(String script) {
    return List.of("sh", "-ec", "PATH=$PATH:/usr/sbin:/sbin\n" + script);
  }
}
