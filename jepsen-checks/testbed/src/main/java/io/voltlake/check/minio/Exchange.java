package io.voltlake.check.minio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One client's connection to the proxy, and the request that is now on it. */
final class Exchange implements Closeable {
  /** Servers close idle connections, so we reconnect after this long without a request. */
  private static final long REUSE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Connection client;
  private final URI target;
  private @Nullable Connection server;
  private @Nullable HttpMessage request;
  private long lastUsed;

  Exchange(Socket client, URI target) throws IOException {
    this.client = Connection.over(client);
    this.target = target;
  }

  /** Waits for the client's next request, and takes all of it. */
  Request receive() throws IOException {
    HttpMessage next = HttpMessage.readHead(client.in());
    if (next.header("Expect").equalsIgnoreCase("100-continue")) {
      client.out().write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(UTF_8));
      client.out().flush();
    }
    next.readBody(client.in());
    request = next;
    URI uri = URI.create(next.word(1));
    return new Request(
        next.word(0),
        uri.getPath(),
        Objects.requireNonNullElse(uri.getQuery(), ""),
        !next.header("If-None-Match").isEmpty());
  }

  /** Lets the server carry out the request, and returns its reply. */
  HttpMessage forward() throws IOException {
    if (server == null || System.nanoTime() - lastUsed > REUSE_NANOS) {
      closeServer();
      server = Connection.over(new Socket(target.getHost(), target.getPort()));
    }
    requireNonNull(request).writeTo(server.out());
    HttpMessage reply;
    do {
      reply = HttpMessage.readHead(server.in());
    } while (reply.word(1).startsWith("1"));
    if (!isHead() && !reply.word(1).equals("304")) {
      reply.readBody(server.in());
    }
    lastUsed = System.nanoTime();
    if (reply.header("Connection").equalsIgnoreCase("close")) {
      closeServer();
    }
    return reply;
  }

  void damageRequest() {
    requireNonNull(request).damageBody();
  }

  void answer(HttpMessage reply) throws IOException {
    reply.writeTo(client.out());
  }

  void answerError(int status, String code) throws IOException {
    answer(HttpMessage.error(status, code, !isHead()));
  }

  /** Resets the client's connection. The request can still be forwarded. */
  void hangUp() throws IOException {
    client.socket().setSoLinger(true, 0);
    client.close();
  }

  @Override
  public void close() throws IOException {
    client.close();
    closeServer();
  }

  private boolean isHead() {
    return requireNonNull(request).word(0).equals("HEAD");
  }

  private void closeServer() throws IOException {
    if (server != null) {
      server.close();
      server = null;
    }
  }
}
