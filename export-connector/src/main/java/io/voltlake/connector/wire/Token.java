package io.voltlake.connector.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The secret that connector and daemon share. Only proofs of it are ever sent. */
public final class Token {
  /** No secret: its proof is empty. */
  public static final Token NONE = new Token("");

  private static final String ALGORITHM = "HmacSHA256";

  private final byte[] secret;

  public Token(String secret) {
    this.secret = secret.getBytes(UTF_8);
  }

  public boolean isSet() {
    return secret.length > 0;
  }

  byte[] prove(byte[] statement) {
    if (!isSet()) {
      return new byte[0];
    }
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(secret, ALGORITHM));
      return mac.doFinal(statement);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JVM has " + ALGORITHM, e);
    }
  }
}
