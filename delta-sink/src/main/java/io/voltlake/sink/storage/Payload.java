package io.voltlake.sink.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.zip.CRC32C;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.Buffer;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** A request's bytes. It grows by small segments without copying, and can be sent many times. */
final class Payload extends RequestBody {
  private final Buffer bytes = new Buffer();
  private final CRC32C checksum = new CRC32C();

  static Payload of(byte[] content) {
    Payload payload = new Payload();
    payload.append(content, 0, content.length);
    return payload;
  }

  void append(byte[] content, int offset, int length) {
    bytes.write(content, offset, length);
    checksum.update(content, offset, length);
  }

  /** The CRC-32C as S3 wants it. The server checks it, so the bytes need no SHA-256. */
  String checksum() {
    return Base64.getEncoder()
        .encodeToString(ByteBuffer.allocate(4).putInt((int) checksum.getValue()).array());
  }

  @Override
  public long contentLength() {
    return bytes.size();
  }

  @Override
  public @Nullable MediaType contentType() {
    return null;
  }

  @Override
  public void writeTo(BufferedSink sink) throws IOException {
    sink.write(bytes.copy(), bytes.size());
  }
}
