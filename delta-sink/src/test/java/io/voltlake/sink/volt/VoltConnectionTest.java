package io.voltlake.sink.volt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.check.cluster.Ports;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VoltConnectionTest {
  @Test
  void namesEveryServerThatItTried() {
    String first = "127.0.0.1:" + Ports.free();
    String second = "127.0.0.1:" + Ports.free();
    Settings settings = new Settings(Map.of("volt.servers", first + " , " + second));

    try (VoltConnection volt = new VoltConnection(settings)) {
      assertThatThrownBy(() -> volt.call("@Ping"))
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll(first, second, "Connection refused");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"db1:21212,", "db1:70000", "db1 db2", "jdbc:voltdb://db1:21212"})
  void refusesAListThatIsNotOfServers(String servers) {
    assertThatThrownBy(
            () -> VoltSettings.isConnected(new Settings(Map.of("volt.servers", servers))))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining("expected host:port");
  }

  @Test
  void refusesATruststoreThatHoldsNoCertificate(@TempDir Path directory) throws IOException {
    Path file = Files.writeString(directory.resolve("ca.pem"), "not a certificate");

    assertThatThrownBy(
            () -> VoltSettings.check(new Settings(Map.of("volt.tls.truststore", file.toString()))))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining("volt.tls.truststore=" + file);
  }

  @Test
  void anIntervalOfZeroTurnsCutsOffAndLeavesTheConnection() {
    Settings settings = new Settings(Map.of("volt.servers", "db1", "cut.interval", "0s"));

    assertThat(VoltSettings.isConnected(settings)).isTrue();
    assertThat(VoltSettings.takesCuts(settings)).isFalse();
  }
}
