package io.voltlake.check.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;

/** VoltDB's client prints a stack trace for each lost connection, which would bury the progress. */
final class ClientStderr extends OutputStream {
  private final OutputStream terminal;
  private final OutputStream log;

  private ClientStderr(OutputStream terminal, OutputStream log) {
    this.terminal = terminal;
    this.log = log;
  }

  /** From now on, what the client's threads write to stderr goes to the file. */
  static void divertTo(Path file) throws IOException {
    OutputStream log = new FileOutputStream(file.toFile());
    System.setErr(new PrintStream(new ClientStderr(System.err, log), true, UTF_8));
  }

  @Override
  public void write(int oneByte) throws IOException {
    destination().write(oneByte);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    destination().write(bytes, offset, length);
  }

  @Override
  public void flush() throws IOException {
    destination().flush();
  }

  private OutputStream destination() {
    return Thread.currentThread().getName().startsWith("Volt") ? log : terminal;
  }
}
