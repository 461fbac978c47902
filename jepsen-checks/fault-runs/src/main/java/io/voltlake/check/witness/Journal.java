package io.voltlake.check.witness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One export client's record of rows and acknowledgements, a line each. Every line is handed to the
 * operating system before the step that it records, so kill -9 cannot lose it.
 */
public final class Journal {
  static final String SUFFIX = ".tsv";
  static final String ROW = "row";
  static final String ACKNOWLEDGED = "ack";

  private final Path file;
  private final AtomicLong blocks = new AtomicLong();
  private @Nullable OutputStream out;

  public Journal(Path directory) {
    file = directory.resolve(UUID.randomUUID() + SUFFIX);
  }

  /** A number for one attempt to deliver a block. */
  public long nextBlock() {
    return blocks.incrementAndGet();
  }

  public void delivered(long block, String stream, ExportedRow row) throws IOException {
    write(
        ROW, block, stream, row.partition(), row.sequence(), row.micros(), row.id(), row.payload());
  }

  public void acknowledged(long block, long epochMillis) throws IOException {
    write(ACKNOWLEDGED, block, epochMillis);
  }

  private synchronized void write(Object... fields) throws IOException {
    if (out == null) {
      // Unlike a channel, this stream survives the interrupt with which VoltDB ends a decoder.
      out = new FileOutputStream(file.toFile());
    }
    String line = Stream.of(fields).map(String::valueOf).collect(Collectors.joining("\t"));
    out.write((line + "\n").getBytes(UTF_8));
  }
}
