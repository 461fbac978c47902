package io.voltlake.connector.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/** The secret that connector and daemon share. Only proofs of it are ever sent. */
public final class Token {
  /** No secret: its proof is empty. */
  public static final Token NONE = new Token("");

  private static final int BLOCK_BYTES = 64;
  private static final int INNER_PAD = 0x36;
  private static final int OUTER_PAD = 0x5c;

  private final byte[] secret;

  public Token(String secret) {
    this.secret = secret.getBytes(UTF_8);
  }

  public boolean isSet() {
    return secret.length > 0;
  }

  /**
   * HMAC-SHA256 by RFC 2104. It avoids javax.crypto, which cannot start inside VoltDB 10 on Java 17
   * without an extra JVM flag.
   */
  byte[] prove(byte[] statement) {
    return isSet() ? keyedDigest(OUTER_PAD, keyedDigest(INNER_PAD, statement)) : new byte[0];
  }

  private byte[] keyedDigest(int pad, byte[] message) {
    MessageDigest sha256 = sha256();
    byte[] key =
        Arrays.copyOf(secret.length > BLOCK_BYTES ? sha256.digest(secret) : secret, BLOCK_BYTES);
    for (byte each : key) {
      sha256.update((byte) (each ^ pad));
    }
    return sha256.digest(message);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
