package io.voltlake.sink.server;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerSettingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          listen=0.0.0.0:7117                  | Set token.file, or allow it with listen.without.token=true
          token.file=/no/such/file             | token.file=/no/such/file: is not a readable file
          token=hunter2 token.file=x           | token and token.file are both set
          tls.keystore=/no/such/file           | tls.keystore=/no/such/file: is not a readable file
          tls.truststore=ca.pem                | tls.truststore has no effect without tls.keystore
          tls.keystore.password=hunter2        | tls.keystore.password has no effect without tls.keystore
          """)
  void aProblemIsNamedWithoutSecrets(String given, String problem) {
    assertThatThrownBy(() -> check(given))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(problem)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "listen=127.0.0.1:1",
        "listen=0.0.0.0:1 token=hunter2",
        "listen=0.0.0.0:1 listen.without.token=true"
      })
  void loopbackATokenOrLeaveIsEnough(String given) {
    assertThatNoException().isThrownBy(() -> check(given));
  }

  @Test
  void anEmptyTokenFileIsNotTakenForNoToken(@TempDir Path directory) throws IOException {
    Path file = Files.writeString(directory.resolve("token"), "\n");

    assertThatThrownBy(
            () -> ServerSettings.check(new Settings(Map.of("token.file", file.toString()))))
        .hasMessageEndingWith("is empty");
  }

  private static void check(String given) {
    ServerSettings.check(settings(given));
  }

  static Settings settings(String given) {
    return new Settings(
        Stream.of(given.trim().split(" "))
            .map(pair -> pair.split("="))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
  }
}
