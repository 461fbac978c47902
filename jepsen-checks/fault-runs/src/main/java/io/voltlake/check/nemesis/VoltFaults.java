package io.voltlake.check.nemesis;

import io.voltlake.check.cluster.ClusterException;
import io.voltlake.check.cluster.Network;
import io.voltlake.check.cluster.VoltCluster;
import io.voltlake.check.cluster.VoltNode;
import io.voltlake.check.cluster.Waiting;
import io.voltlake.check.nemesis.Nemesis.Damage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** The faults that strike VoltDB. */
public final class VoltFaults {
  private static final int REPAIR_ATTEMPTS = 3;
  private static final Duration EVICTION_LIMIT = Duration.ofSeconds(60);

  private final VoltCluster volt;
  private final Consumer<String> surprises;

  /** {@code surprises} is told of events that no injected fault caused. */
  public VoltFaults(VoltCluster volt, Consumer<String> surprises) {
    this.volt = volt;
    this.surprises = surprises;
  }

  public Damage killNode(RandomGenerator random) {
    VoltNode node = pick(random);
    node.kill();
    return new Damage("kill -9 of " + node.name(), () -> repair(List.of(node)));
  }

  /** There is no command log, so the writes between the snapshot and the crash are rolled back. */
  public Damage crashCluster(RandomGenerator random) {
    repair(List.of());
    long millis = random.nextLong(0, 3_000);
    Waiting.pause(Duration.ofMillis(millis));
    volt.kill();
    return new Damage(
        "kill -9 of every node, " + millis + " ms after a snapshot", () -> repair(volt.nodes()));
  }

  /** A node that still reaches its clients and the sink can export what the others never saw. */
  public Damage partition(Network network, RandomGenerator random) {
    VoltNode node = pick(random);
    List<String> far = new ArrayList<>();
    volt.nodes().stream()
        .filter(other -> !other.equals(node))
        .forEach(other -> far.add(other.host().address()));
    boolean wholly = random.nextInt(3) == 0;
    if (wholly) {
      far.add(Network.BRIDGE_ADDRESS);
    }
    network.cut(node.host(), far);
    return new Damage(
        node.name() + " cut off from " + (wholly ? "everything" : "the other nodes"),
        () -> {
          // VoltDB ends a minority once its heartbeats time out.
          if (!Waiting.until(EVICTION_LIMIT, () -> !node.isAlive())) {
            surprises.accept(node.name() + " outlived its partition, and was killed");
          }
          node.kill();
          network.heal(node.host());
          repair(List.of(node));
        });
  }

  /** Brings back every node, and saves a snapshot in case the whole cluster falls later. */
  public void repair(List<VoltNode> expectedDown) {
    for (VoltNode node : down()) {
      if (!expectedDown.contains(node)) {
        surprises.accept("VoltDB " + node.name() + " stopped by itself");
      }
    }
    for (int attempt = 1; ; attempt++) {
      try {
        if (down().size() * 2 > volt.nodes().size()) {
          volt.recover();
        }
        down().forEach(volt::rejoin);
        volt.snapshot();
        return;
      } catch (ClusterException e) {
        if (attempt == REPAIR_ATTEMPTS || Thread.currentThread().isInterrupted()) {
          throw e;
        }
        String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        surprises.accept("VoltDB's repair had to be tried again: " + reason);
        Waiting.pause(Duration.ofSeconds(5));
      }
    }
  }

  private List<VoltNode> down() {
    return volt.nodes().stream().filter(node -> !node.isAlive()).toList();
  }

  private VoltNode pick(RandomGenerator random) {
    return volt.node(random.nextInt(volt.nodes().size()));
  }
}
