package io.voltlake.connector.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.connector.wire.RefusedException.Reason;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Both sides of the handshake. Each proves to the other that it has the token: a fake daemon could
 * otherwise acknowledge rows and lose them.
 */
public final class Handshake {
  public static final int VERSION = 1;

  private static final byte[] MAGIC = "VOLTLAKE".getBytes(UTF_8);
  private static final int TLS_HANDSHAKE_RECORD = 0x16;
  private static final int NONCE_BYTES = 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  private Handshake() {}

  public static void asConnector(Link link, SinkAddress daemon, Credentials own)
      throws IOException {
    greet(link, daemon, own.tls());
    byte[] challenge = link.receive().expect(FrameType.CHALLENGE).readBytes();
    byte[] nonce = nonce();
    byte[] proof = own.token().prove(statement("connector", challenge, nonce, own.source()));
    link.send(
        FrameType.HELLO,
        new Fields().addText(own.source()).addBytes(nonce).addBytes(proof).toBuffer());
    byte[] answer = link.receive().expect(FrameType.WELCOME).readBytes();
    byte[] expected = own.token().prove(statement("daemon", challenge, nonce, own.source()));
    if (!MessageDigest.isEqual(expected, answer)) {
      throw new RefusedException(
          Reason.UNAUTHORISED,
          "the daemon did not prove the token; check that the address is your daemon's");
    }
  }

  private static void greet(Link link, SinkAddress daemon, @Nullable Tls tls) throws IOException {
    try {
      if (tls != null) {
        link.secure(tls.towards(daemon));
      }
      writePreamble(link);
      checkVersions(VERSION, readPreamble(link, "daemon"));
    } catch (SSLException | SocketException | EOFException e) {
      if (tls == null) {
        throw e;
      }
      // TLS 1.3 reports a rejected client certificate only on the first read or write.
      throw new SSLException(
          "TLS failed (" + e.getMessage() + "); check tls.truststore and tls.keystore at both ends",
          e);
    }
  }

  /** Admits a connector, or throws. The caller sends a {@link RefusedException} to the peer. */
  public static void asDaemon(Link link, Credentials own) throws IOException {
    Tls tls = own.tls();
    boolean secured = link.peekInTime() == TLS_HANDSHAKE_RECORD;
    if (secured && tls == null) {
      throw new ProtocolException("it speaks TLS, but the daemon has no tls.keystore");
    } else if (secured && tls != null) {
      link.secure(tls.accepting());
    }
    int version = readPreamble(link, "connector");
    writePreamble(link);
    checkVersions(version, VERSION);
    if (tls != null && !secured) {
      throw new RefusedException(
          Reason.UNAUTHORISED,
          "the daemon requires TLS; set tls.truststore or tls.enabled on the connector");
    }
    authenticate(link, own);
  }

  private static void authenticate(Link link, Credentials own) throws IOException {
    byte[] challenge = nonce();
    link.send(FrameType.CHALLENGE, new Fields().addBytes(challenge).toBuffer());
    Frame hello = link.receive().expect(FrameType.HELLO);
    String source = hello.readText();
    byte[] nonce = hello.readBytes();
    byte[] proof = hello.readBytes();
    Token token = own.token();
    if (!MessageDigest.isEqual(
        token.prove(statement("connector", challenge, nonce, source)), proof)) {
      String fault =
          proof.length == 0
              ? "the connector has no token"
              : token.isSet() ? "the connector's token is wrong" : "the daemon has no token";
      throw new RefusedException(
          Reason.UNAUTHORISED, fault + "; give token.file the same content at both ends");
    }
    if (!source.equals(own.source())) {
      throw new RefusedException(
          Reason.WRONG_SOURCE,
          "the connector's source is '"
              + source
              + "', but the daemon's is '"
              + own.source()
              + "'; correct the source, or give each database its own lake");
    }
    byte[] answer = token.prove(statement("daemon", challenge, nonce, source));
    link.send(FrameType.WELCOME, new Fields().addBytes(answer).toBuffer());
  }

  private static void writePreamble(Link link) throws IOException {
    ByteBuffer preamble = ByteBuffer.allocate(MAGIC.length + 1);
    link.writeRaw(preamble.put(MAGIC).put((byte) VERSION).array());
  }

  private static int readPreamble(Link link, String expectedPeer) throws IOException {
    if (link.peekInTime() == MAGIC[0] || link.peekInTime() < 0) {
      byte[] preamble = link.readRaw(MAGIC.length + 1);
      if (Arrays.equals(MAGIC, Arrays.copyOf(preamble, MAGIC.length))) {
        return Byte.toUnsignedInt(preamble[MAGIC.length]);
      }
    }
    throw new ProtocolException("it is not a Voltlake " + expectedPeer + "; check the port");
  }

  private static void checkVersions(int connector, int daemon) throws RefusedException {
    if (connector != daemon) {
      throw new RefusedException(
          Reason.WRONG_VERSION,
          "the connector speaks protocol "
              + connector
              + " and the daemon protocol "
              + daemon
              + "; upgrade the "
              + (connector < daemon ? "connector" : "daemon"));
    }
  }

  private static byte[] statement(String role, byte[] challenge, byte[] nonce, String source) {
    return new Fields().addText(role).addBytes(challenge).addBytes(nonce).addText(source).toArray();
  }

  private static byte[] nonce() {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    return nonce;
  }
}
