package io.voltlake.system.kafka;

import static io.voltlake.system.Site.patiently;
import static io.voltlake.system.kafka.Topics.range;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.table.DeltaTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedBroker.class)
class BadMessagesIT {
  private static final byte[] KEY = {7};
  private static final byte[] NOT_TEXT = {(byte) 0xff, 0, '"'};

  @Test
  void putsEachBadMessageAsideOnceHoweverOftenItIsRead(Topics topics) throws Exception {
    byte[] badId =
        "\"9\",\"1790000000009000\",\"9\",\"0\",\"0\",\"1\",\"nine\",\"note\"".getBytes(UTF_8);
    topics.create(2, "orders");
    topics.send("orders", 0, KEY, NOT_TEXT).get();
    topics.daemon.start();
    topics.awaitGroupOffsets(topics.group, "orders", 1);
    topics.send("orders", 0, 1, 3);
    topics.send("orders", 0, null, null).get();
    topics.send("orders", 1, null, badId).get();
    topics.send("orders", 1, KEY, NOT_TEXT).get();
    topics.awaitGroupOffsets(topics.group, "orders", 7);

    // A crash between the two commits reads the bad messages again, as this does.
    topics.daemon.kill();
    topics.send("orders", 0, 4, 4);
    topics.send("orders", 1, 5, 5);
    topics.daemon.set("kafka.reread", "1").start();
    topics.awaitIds("orders", range(1, 5));

    List<Map<String, Object>> letters =
        new ArrayList<>(DeltaTable.rowsOf(topics.lake.resolve("orders_dead_letters")));
    letters.sort(Comparator.comparing(BadMessagesIT::position));
    assertThat(letters).map(BadMessagesIT::position).containsExactly("0@0", "0@4", "1@0", "1@1");
    assertThat(letters.get(0))
        .containsEntry("kafka_topic", topics.topic("orders"))
        .containsEntry("kafka_key", KEY)
        .containsEntry("kafka_value", NOT_TEXT);
    assertThat(letters.get(1)).containsEntry("reason", "the message has no value");
    assertThat(letters.get(2).get("reason")).asString().contains("id", "nine");
  }

  @Test
  void haltsOnlyTheStreamThatAsksForItUntilTheSettingIsLifted(Topics topics) throws Exception {
    topics.create(1, "strict", "other");
    topics.send("strict", 0, 1, 2);
    topics.send("strict", 0, KEY, NOT_TEXT).get();
    topics.send("strict", 0, 3, 4);
    topics.daemon.set("stream.strict.kafka.on.error", "halt").start();
    topics.awaitFault("topic " + topics.topic("strict") + " partition 0 offset 2");
    topics.send("other", 0, 1, 3);
    topics.awaitIds("other", range(1, 3));
    assertThat(topics.site.longs("strict", "id")).isEqualTo(range(1, 2));
    assertThat(topics.site.count("strict_dead_letters")).isZero();

    topics.daemon.process().terminate();
    topics.daemon.set("stream.strict.kafka.on.error", "dead-letter").start();
    topics.awaitIds("strict", range(1, 4));
    patiently()
        .until(() -> topics.site.longs("strict_dead_letters", "kafka_offset").equals(List.of(2L)));
  }

  private static String position(Map<String, Object> letter) {
    return letter.get("kafka_partition") + "@" + letter.get("kafka_offset");
  }
}
