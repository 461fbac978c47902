package io.voltlake.system.kafka;

import static io.voltlake.system.kafka.Site.eventually;
import static io.voltlake.system.kafka.Site.range;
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
  void putsEachBadMessageAsideOnceHoweverOftenItIsRead(Site site) throws Exception {
    byte[] badId =
        "\"9\",\"1790000000009000\",\"9\",\"0\",\"0\",\"1\",\"nine\",\"note\"".getBytes(UTF_8);
    site.create(2, "orders");
    site.send("orders", 0, KEY, NOT_TEXT).get();
    site.daemon.start();
    site.awaitMirrored(site.group, "orders", 1);
    site.send("orders", 0, 1, 3);
    site.send("orders", 0, null, null).get();
    site.send("orders", 1, null, badId).get();
    site.send("orders", 1, KEY, NOT_TEXT).get();
    site.awaitMirrored(site.group, "orders", 7);

    // A crash between the two commits reads the bad messages again, as this does.
    site.daemon.kill();
    site.send("orders", 0, 4, 4);
    site.send("orders", 1, 5, 5);
    site.daemon.set("kafka.reread", "1").start();
    site.awaitIds("orders", range(1, 5));

    List<Map<String, Object>> letters =
        new ArrayList<>(DeltaTable.rowsOf(site.lake.resolve("orders_dead_letters")));
    letters.sort(Comparator.comparing(BadMessagesIT::position));
    assertThat(letters).map(BadMessagesIT::position).containsExactly("0@0", "0@4", "1@0", "1@1");
    assertThat(letters.get(0))
        .containsEntry("kafka_topic", site.topic("orders"))
        .containsEntry("kafka_key", KEY)
        .containsEntry("kafka_value", NOT_TEXT);
    assertThat(letters.get(1)).containsEntry("reason", "the message has no value");
    assertThat(letters.get(2).get("reason")).asString().contains("id", "nine");
  }

  @Test
  void haltsOnlyTheStreamThatAsksForItUntilTheSettingIsLifted(Site site) throws Exception {
    site.create(1, "strict", "other");
    site.send("strict", 0, 1, 2);
    site.send("strict", 0, KEY, NOT_TEXT).get();
    site.send("strict", 0, 3, 4);
    site.daemon.set("stream.strict.kafka.on.error", "halt").start();
    site.awaitFault("topic " + site.topic("strict") + " partition 0 offset 2");
    site.send("other", 0, 1, 3);
    site.awaitIds("other", range(1, 3));
    assertThat(site.longs("strict", "id")).isEqualTo(range(1, 2));
    assertThat(site.count("strict_dead_letters")).isZero();

    site.daemon.process().terminate();
    site.daemon.set("stream.strict.kafka.on.error", "dead-letter").start();
    site.awaitIds("strict", range(1, 4));
    eventually().until(() -> site.longs("strict_dead_letters", "kafka_offset").equals(List.of(2L)));
  }

  private static String position(Map<String, Object> letter) {
    return letter.get("kafka_partition") + "@" + letter.get("kafka_offset");
  }
}
