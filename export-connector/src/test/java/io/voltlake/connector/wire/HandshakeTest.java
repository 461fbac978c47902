package io.voltlake.connector.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class HandshakeTest {
  private static final String SECRET = "correct horse battery staple";
  private static final Credentials OWN = new Credentials("voltdb", new Token(SECRET), null);
  private static final SinkAddress DAEMON = SinkAddress.parse("127.0.0.1:7117");

  @Test
  void aDaemonThatWelcomesWithoutProvingTheTokenIsRefusedAndLearnsNothing() throws IOException {
    MemorySocket connector = new MemorySocket(falseDaemon());

    assertThatThrownBy(() -> Handshake.asConnector(connector.link(), DAEMON, OWN))
        .hasMessageContaining("the daemon did not prove the token");
    assertThat(new String(connector.written(), ISO_8859_1))
        .contains("voltdb")
        .doesNotContain(SECRET);
  }

  @Test
  void aRecordedProofDoesNotOpenAnotherConnection() throws IOException {
    MemorySocket recorded = new MemorySocket(falseDaemon());
    assertThatThrownBy(() -> Handshake.asConnector(recorded.link(), DAEMON, OWN))
        .isInstanceOf(RefusedException.class);

    assertThatThrownBy(() -> Handshake.asDaemon(new MemorySocket(recorded.written()).link(), OWN))
        .hasMessageContaining("the connector's token is wrong");
  }

  @Test
  void bothEndsNameTheSideThatNeedsAnUpgrade() {
    byte[] later = "VOLTLAKE\2".getBytes(UTF_8);
    MemorySocket daemon = new MemorySocket(later);

    assertThatThrownBy(() -> Handshake.asDaemon(daemon.link(), OWN))
        .hasMessage(
            "the connector speaks protocol 2 and the daemon protocol 1; upgrade the daemon");
    assertThat(daemon.written()).isEqualTo("VOLTLAKE\1".getBytes(UTF_8));
    assertThatThrownBy(() -> Handshake.asConnector(new MemorySocket(later).link(), DAEMON, OWN))
        .hasMessage(
            "the connector speaks protocol 1 and the daemon protocol 2; upgrade the connector");
  }

  @Test
  void anotherServiceOnThePortIsNamedAsSuch() {
    Link http = new MemorySocket("HTTP/1.1 400 Bad Request\r\n".getBytes(UTF_8)).link();

    assertThatThrownBy(() -> Handshake.asConnector(http, DAEMON, OWN))
        .hasMessage("it is not a Voltlake daemon; check the port");
  }

  private static byte[] falseDaemon() throws IOException {
    MemorySocket script = new MemorySocket();
    Link link = script.link();
    link.writeRaw("VOLTLAKE\1".getBytes(UTF_8));
    link.send(FrameType.CHALLENGE, new Fields().addBytes(new byte[16]).toBuffer());
    link.send(FrameType.WELCOME, new Fields().addBytes(new byte[0]).toBuffer());
    return script.written();
  }
}
