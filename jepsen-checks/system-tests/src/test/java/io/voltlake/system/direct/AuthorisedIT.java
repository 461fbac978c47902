package io.voltlake.system.direct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.connector.wire.Credentials;
import io.voltlake.connector.wire.RefusedException;
import io.voltlake.connector.wire.SecuritySettings;
import io.voltlake.connector.wire.SinkConnection;
import io.voltlake.connector.wire.Token;
import io.voltlake.system.Site;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who gets past a daemon that has a token and mutual TLS, and what the others are told. */
class AuthorisedIT {
  private static final String TOKEN = "shared-secret";

  @TempDir static Path directory;
  private static Certificates certificates;
  private static DaemonProcess daemon;

  @BeforeAll
  static void start() throws Exception {
    certificates = new Certificates(directory).issue("daemon").issue("connector");
    daemon =
        Site.daemonIn(directory, "daemon")
            .set("token", TOKEN)
            .set(certificates.settings("daemon", "connector"))
            .start()
            .awaitWriter();
  }

  @AfterAll
  static void stop() {
    daemon.close();
    assertThat(daemon.process().output()).doesNotContain(TOKEN, Certificates.PASSWORD);
  }

  @Test
  void theRightTokenAndCertificateGetInPastThousandsOfIdleStrangers() throws IOException {
    URI address = URI.create("//" + daemon.address());
    List<Socket> strangers = new ArrayList<>();
    try {
      for (int stranger = 0; stranger < 2000; stranger++) {
        strangers.add(new Socket(address.getHost(), address.getPort()));
      }
      try (SinkConnection connection =
          open(daemon.address(), TOKEN, certificates.settings("connector", "daemon"))) {
        connection.send("orders", Rows.of(1, 3));
      }
      assertThat(Path.of("/proc/" + daemon.process().pid() + "/fd").toFile().list())
          .hasSizeLessThan(600);
    } finally {
      for (Socket stranger : strangers) {
        stranger.close();
      }
    }
    assertThat(DeltaTable.open(directory.resolve("lake/orders")).longs("id"))
        .isEqualTo(Rows.range(1, 3));
  }

  @ParameterizedTest
  @CsvSource({"guess, the connector's token is wrong", "'', the connector has no token"})
  void aCertificateDoesNotReplaceTheToken(String token, String problem) {
    assertThatThrownBy(
            () -> open(daemon.address(), token, certificates.settings("connector", "daemon")))
        .hasFieldOrPropertyWithValue("reason", RefusedException.Reason.UNAUTHORISED)
        .hasMessageContaining(problem);
  }

  @Test
  void theTokenDoesNotReplaceTls() {
    assertThatThrownBy(() -> open(daemon.address(), TOKEN, Map.of()))
        .hasMessageContaining("the daemon requires TLS");
  }

  @Test
  void aConnectorWithNoCertificateOrAnUntrustedOneIsRefused() {
    for (Map<String, String> tls :
        List.of(
            Map.of("tls.truststore", certificates.pem("daemon")),
            certificates.settings("daemon", "daemon"))) {
      assertThatThrownBy(() -> open(daemon.address(), TOKEN, tls))
          .hasMessageContainingAll("TLS failed", "tls.keystore");
    }
    daemon.process().awaitLine("certificate", Site.PATIENCE);
  }

  @Test
  void theConnectorRefusesADaemonThatItDoesNotTrustOrThatHasAnotherName() {
    assertThatThrownBy(
            () -> open(daemon.address(), TOKEN, certificates.settings("connector", "connector")))
        .hasMessageContainingAll("TLS failed", "PKIX");
    String otherName = daemon.address().replace("127.0.0.1", "localhost");
    assertThatThrownBy(() -> open(otherName, TOKEN, certificates.settings("connector", "daemon")))
        .hasMessageContainingAll("TLS failed", "localhost");
  }

  @Test
  void withoutATruststoreTheDaemonAsksForNoCertificate() throws IOException {
    try (DaemonProcess oneWay = Site.daemonIn(directory.resolve("one-way"), "daemon")) {
      oneWay
          .set(certificates.settings("daemon", "connector"))
          .set("tls.truststore", "")
          .start()
          .awaitWriter();
      Map<String, String> trust =
          Map.of(
              "tls.truststore",
              certificates.keystore("daemon"),
              "tls.truststore.password",
              Certificates.PASSWORD);

      try (SinkConnection connection = open(oneWay.address(), "", trust)) {
        assertThat(connection.send("orders", Rows.of(1, 3)).stored()).isEqualTo(3);
      }
      assertThatThrownBy(() -> open(oneWay.address(), TOKEN, trust))
          .hasMessageContaining("the daemon has no token");
    }
  }

  @Test
  void validateRefusesToListenBeyondLoopbackWithNoTokenAndNamesAWrongPassword() {
    List<String> arguments = new ArrayList<>(List.of("validate"));
    Stream.of(
            "lake.uri=" + directory.resolve("unused"),
            "listen=0.0.0.0:7117",
            "tls.keystore=" + certificates.keystore("daemon"),
            "tls.keystore.password=guess")
        .forEach(setting -> arguments.addAll(List.of("--set", setting)));

    Child validate =
        Child.start(
            "validate",
            directory.resolve("validate.log"),
            Installation.command("voltlake", arguments));

    assertThat(validate.awaitExit(Site.PATIENCE)).isEqualTo(2);
    assertThat(validate.output())
        .contains("Set token.file", "tls.keystore.password is wrong")
        .doesNotContain("guess");
  }

  private static SinkConnection open(String address, String token, Map<String, String> tls)
      throws IOException {
    return SinkConnection.open(
        address,
        new Credentials(
            "voltdb", new Token(token), tls.isEmpty() ? null : new SecuritySettings(tls).tls()));
  }
}
