package io.voltlake.sink.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.voltlake.check.cluster.Ports;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientsTest {
  @Test
  void refusesToLetKafkaResetOffsets() {
    assertThatThrownBy(() -> Clients.check(settings("kafka.auto.offset.reset", "latest")))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining("kafka.auto.offset.reset cannot be changed");
  }

  @Test
  void namesAValueThatKafkaWouldRefuse() {
    assertThatThrownBy(() -> Clients.check(settings("kafka.security.protocol", "TLS")))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining("security.protocol");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Module required password=my hunter2;", "Module hunter2;", "hunter2"})
  void neverQuotesAMalformedJaasConfiguration(String jaas) {
    Settings settings =
        new Settings(
            Map.of(
                "kafka.bootstrap.servers",
                "127.0.0.1:" + Ports.free(),
                "kafka.security.protocol",
                "SASL_PLAINTEXT",
                "kafka.sasl.mechanism",
                "PLAIN",
                "kafka.sasl.jaas.config",
                jaas));
    assertThat(Clients.explain(catchThrowable(() -> Clients.admin(settings).close())))
        .contains("kafka.sasl.jaas.config")
        .doesNotContain("hunter2");
  }

  private static Settings settings(String key, String value) {
    return new Settings(Map.of("kafka.bootstrap.servers", "127.0.0.1:9092", key, value));
  }
}
