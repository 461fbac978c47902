package io.voltlake.sink.connect;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/**
 * Gives all partitions of a topic to one task, since two tasks on one table would fence each other.
 * Topics with the most partitions go first, each to the task that has the fewest so far.
 */
public final class WholeTopicAssignor implements ConsumerPartitionAssignor {
  @Override
  public String name() {
    return "voltlake-whole-topic";
  }

  @Override
  public GroupAssignment assign(Cluster cluster, GroupSubscription group) {
    Map<String, List<TopicPartition>> shares = new TreeMap<>();
    Map<String, Set<String>> subscribers = new TreeMap<>();
    group
        .groupSubscription()
        .forEach(
            (member, subscription) -> {
              shares.put(member, new ArrayList<>());
              subscription
                  .topics()
                  .forEach(
                      topic ->
                          subscribers.computeIfAbsent(topic, key -> new TreeSet<>()).add(member));
            });
    List<String> largestFirst = new ArrayList<>(subscribers.keySet());
    largestFirst.sort(Comparator.comparingInt(topic -> -cluster.partitionsForTopic(topic).size()));
    for (String topic : largestFirst) {
      List<TopicPartition> smallest =
          requireNonNull(subscribers.get(topic)).stream()
              .map(member -> requireNonNull(shares.get(member)))
              .min(Comparator.comparingInt(List::size))
              .orElseThrow();
      for (PartitionInfo partition : cluster.partitionsForTopic(topic)) {
        smallest.add(new TopicPartition(topic, partition.partition()));
      }
    }
    Map<String, Assignment> assignments = new HashMap<>();
    shares.forEach((member, share) -> assignments.put(member, new Assignment(share)));
    return new GroupAssignment(assignments);
  }
}
