package io.voltlake.connector.wire;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;

/** A socket that reads given bytes and remembers what is written. */
final class MemorySocket extends Socket {
  private final InputStream in;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  MemorySocket(byte... incoming) {
    in = new ByteArrayInputStream(incoming);
  }

  Link link() {
    return new Link(this, Duration.ofMinutes(1));
  }

  byte[] written() {
    return out.toByteArray();
  }

  @Override
  public InputStream getInputStream() {
    return in;
  }

  @Override
  public OutputStream getOutputStream() {
    return out;
  }
}
