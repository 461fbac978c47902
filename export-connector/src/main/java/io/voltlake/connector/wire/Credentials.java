package io.voltlake.connector.wire;

import org.jspecify.annotations.Nullable;

/**
 * What one end of a connection presents, and requires of the other: a source, a token and perhaps
 * TLS.
 */
public final class Credentials {
  private final String source;
  private final Token token;
  private final @Nullable Tls tls;

  public Credentials(String source, Token token, @Nullable Tls tls) {
    this.source = source;
    this.token = token;
    this.tls = tls;
  }

  /** No token and no TLS. */
  public static Credentials open(String source) {
    return new Credentials(source, Token.NONE, null);
  }

  String source() {
    return source;
  }

  public Token token() {
    return token;
  }

  public @Nullable Tls tls() {
    return tls;
  }
}
