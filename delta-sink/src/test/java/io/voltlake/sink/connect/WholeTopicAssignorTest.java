package io.voltlake.sink.connect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

class WholeTopicAssignorTest {
  @Property(tries = 200, seed = "5")
  void givesEachTopicWholeToOneTaskAndSharesThemEvenly(
      @ForAll @Size(min = 1, max = 12) List<@IntRange(min = 1, max = 8) Integer> sizes,
      @ForAll @IntRange(min = 1, max = 5) int tasks) {
    List<PartitionInfo> partitions = new ArrayList<>();
    for (int topic = 0; topic < sizes.size(); topic++) {
      for (int partition = 0; partition < sizes.get(topic); partition++) {
        partitions.add(new PartitionInfo("t" + topic, partition, null, new Node[0], new Node[0]));
      }
    }
    Cluster cluster = new Cluster("c", List.of(), partitions, Set.of(), Set.of());
    Map<String, Subscription> members = new HashMap<>();
    for (int task = 0; task < tasks; task++) {
      members.put("task" + task, new Subscription(List.copyOf(cluster.topics())));
    }

    List<List<TopicPartition>> shares =
        new WholeTopicAssignor()
            .assign(cluster, new GroupSubscription(members)).groupAssignment().values().stream()
                .map(assignment -> assignment.partitions())
                .toList();

    assertThat(shares).hasSize(tasks);
    assertThat(shares.stream().flatMap(List::stream))
        .hasSameSizeAs(partitions)
        .doesNotHaveDuplicates();
    assertThat(
            shares.stream().flatMap(share -> share.stream().map(TopicPartition::topic).distinct()))
        .doesNotHaveDuplicates();
    List<Integer> loads = shares.stream().map(List::size).toList();
    assertThat(Collections.max(loads) - Collections.min(loads))
        .isLessThanOrEqualTo(Collections.max(sizes));
  }
}
