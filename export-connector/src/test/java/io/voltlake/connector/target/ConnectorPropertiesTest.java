package io.voltlake.connector.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.connector.LakeExportClient;
import java.io.IOException;
import java.io.StringReader;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectorPropertiesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          source=a                                        | sink is not set
          sink=localhost                                  | sink: 'localhost' is not host:port
          sink=a:1,,b:2                                   | sink: '' is not host:port
          sink=a:65536                                    | sink: 'a:65536' is not host:port
          sink=http://a:1                                 | sink: 'http://a:1' is not host:port
          sink=a:1;source=                                | source is empty
          sink=a:1;sorce=x                                | unknown property sorce
          sink=a:1;timeout=1s                             | timeout=1s: expected 2s to 999s
          sink=a:1;tls.enabled=yes                        | tls.enabled=yes: expected true or false
          sink=a:1;tls.enabled=false;tls.truststore=x     | tls.enabled is false, but
          sink=a:1;tls.keystore.password=x                | tls.keystore.password is set without tls.keystore
          sink=a:1;token.file=/no/such/file               | token.file=/no/such/file: is not a readable file
          sink=a:1;tls.truststore=/no/such/file           | tls.truststore=/no/such/file: is not a readable file
          """)
  void aWrongPropertyIsRejectedByName(String given, String problem) {
    assertThatThrownBy(() -> configure(given + ";__voltdb_config_check_only__=true"))
        .hasMessageContaining(problem);
  }

  @Test
  void allProblemsAreReportedTogetherWithoutSecrets() {
    assertThatThrownBy(() -> configure("token=hunter2;timeout=soon"))
        .hasMessageContainingAll("unknown property token", "sink is not set", "timeout=soon")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aFileThatIsLostAfterValidationDoesNotStopTheNode() {
    assertThatNoException().isThrownBy(() -> configure("sink=a:1;token.file=/no/such/file"));
  }

  @Test
  void severalSinksKeepTheirOrder() throws IOException {
    assertThat(
            new ConnectorSettings(properties("sink=lake-1.test:7117, [::1]:2;__EXPORT_TO_TYPE__=x"))
                .sinks())
        .hasToString("[lake-1.test:7117, [::1]:2]");
  }

  private static void configure(String given) throws IOException {
    new LakeExportClient().configure(properties(given));
  }

  static Properties properties(String given) throws IOException {
    Properties properties = new Properties();
    properties.load(new StringReader(given.replace(';', '\n')));
    return properties;
  }
}
