package io.voltlake.check.minio;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;

/** A socket with buffers, and without Nagle's delay. */
record Connection(Socket socket, InputStream in, OutputStream out) implements Closeable {
  static Connection over(Socket socket) throws IOException {
    socket.setTcpNoDelay(true);
    return new Connection(
        socket,
        new BufferedInputStream(socket.getInputStream(), 1 << 16),
        new BufferedOutputStream(socket.getOutputStream(), 1 << 16));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
