package io.voltlake.connector.wire;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.zip.CRC32;
import javax.net.ssl.SSLSocket;

/**
 * Checksummed frames over one socket, for one thread. Any thread may close it.
 *
 * <p>The timeout applies to each step: a small frame, or a quarter megabyte of a large one. So a
 * peer that trickles bytes is dropped like one that is silent.
 */
@SuppressWarnings("ByteBufferBackingArray") // Payloads are heap buffers, used with their offsets.
public final class Link implements Closeable {
  private static final int HEADER_BYTES = 5;
  private static final int STEP_BYTES = 256 << 10;

  /** The JDK keeps a direct buffer as large as a thread's largest read or write. */
  private static final int CALL_BYTES = 32 << 10;

  private final Socket transport;
  private final Duration timeout;
  private final Deadline deadline = new Deadline(this::expire);
  private Socket socket;
  private int peeked = -1;
  private volatile boolean expired;

  /** Work on the socket that may block. */
  private interface Step {
    void run() throws IOException;
  }

  public Link(Socket transport, Duration timeout) {
    this.transport = transport;
    this.socket = transport;
    this.timeout = timeout;
  }

  void connect(InetSocketAddress address) throws IOException {
    inTime(() -> transport.connect(address));
  }

  /** Wraps the socket in TLS and completes that handshake. */
  void secure(Tls.Layer layer) throws IOException {
    byte[] consumed = peeked < 0 ? new byte[0] : new byte[] {(byte) peeked};
    peeked = -1;
    SSLSocket secured = layer.over(transport, consumed);
    socket = secured;
    inTime(secured::startHandshake);
  }

  /** Waits without limit for the peer's next byte, and leaves it unread; -1 if the peer hung up. */
  public int peek() throws IOException {
    if (peeked < 0) {
      peeked = socket.getInputStream().read();
    }
    return peeked;
  }

  public int peekInTime() throws IOException {
    inTime(this::peek);
    return peeked;
  }

  public Frame receive() throws IOException {
    return receive(Frame.MAX_CONTROL_BYTES);
  }

  /** Reads a frame; one with a payload over the limit is refused before any memory is taken. */
  public Frame receive(int limit) throws IOException {
    byte[] header = readRaw(HEADER_BYTES);
    FrameType type = FrameType.ofCode(header[0]);
    long length = Integer.toUnsignedLong(littleEndian(header).getInt(1));
    if (length > limit) {
      throw new ProtocolException(
          "a " + type + " frame of " + length + " bytes is over the limit of " + limit);
    }
    byte[] payload = readRaw((int) length);
    CRC32 checksum = new CRC32();
    checksum.update(header, 0, header.length);
    checksum.update(payload, 0, payload.length);
    if (littleEndian(readRaw(Integer.BYTES)).getInt() != (int) checksum.getValue()) {
      throw new ProtocolException("a " + type + " frame is damaged: its checksum is wrong");
    }
    return new Frame(type, payload);
  }

  /** Sends a frame whose payload is the parts, end to end. */
  public void send(FrameType type, ByteBuffer... parts) throws IOException {
    int length = length(parts);
    byte[] header =
        littleEndian(new byte[HEADER_BYTES]).put((byte) type.code()).putInt(length).array();
    CRC32 checksum = new CRC32();
    checksum.update(header, 0, header.length);
    int buffered = Math.min(CALL_BYTES, HEADER_BYTES + length + Integer.BYTES);
    OutputStream out = new BufferedOutputStream(socket.getOutputStream(), buffered);
    out.write(header);
    for (ByteBuffer part : parts) {
      int start = part.arrayOffset() + part.position();
      checksum.update(part.array(), start, part.remaining());
      write(out, part.array(), start, start + part.remaining());
    }
    byte[] trailer =
        littleEndian(new byte[Integer.BYTES]).putInt((int) checksum.getValue()).array();
    inTime(
        () -> {
          out.write(trailer);
          out.flush();
        });
  }

  static int length(ByteBuffer... parts) {
    return Math.toIntExact(Arrays.stream(parts).mapToLong(ByteBuffer::remaining).sum());
  }

  void writeRaw(byte[] bytes) throws IOException {
    write(socket.getOutputStream(), bytes, 0, bytes.length);
  }

  byte[] readRaw(int length) throws IOException {
    byte[] bytes = new byte[length];
    for (int at = 0; at < length; at += STEP_BYTES) {
      int from = at;
      inTime(() -> fill(bytes, from, Math.min(length, from + STEP_BYTES)));
    }
    return bytes;
  }

  private void fill(byte[] bytes, int from, int to) throws IOException {
    int at = from;
    if (peeked >= 0) {
      bytes[at++] = (byte) peeked;
      peeked = -1;
    }
    while (at < to) {
      int count = socket.getInputStream().read(bytes, at, Math.min(CALL_BYTES, to - at));
      if (count < 0) {
        throw new EOFException("the connection was cut off");
      }
      at += count;
    }
  }

  private void write(OutputStream out, byte[] bytes, int from, int to) throws IOException {
    for (int at = from; at < to; at += STEP_BYTES) {
      int start = at;
      int length = Math.min(STEP_BYTES, to - at);
      inTime(() -> out.write(bytes, start, length));
    }
  }

  private void inTime(Step step) throws IOException {
    deadline.set(timeout);
    try {
      step.run();
    } catch (IOException e) {
      throw expired ? new SocketTimeoutException("silent for " + timeout.toMillis() + " ms") : e;
    } finally {
      deadline.clear();
    }
  }

  private void expire() {
    expired = true;
    close();
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Closes the socket beneath TLS, because closing TLS itself can block on the peer. */
  @Override
  public void close() {
    try {
      transport.close();
    } catch (IOException ignored) {
      // The descriptor is released either way.
    }
  }
}
