package io.voltlake.check.minio;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** An HTTP/1.1 request or reply, kept byte for byte so that its signature stays valid. */
final class HttpMessage {
  private static final int MAX_HEAD_BYTES = 64 << 10;
  private static final int MAX_BODY_BYTES = 256 << 20;

  private final String head;
  private byte[] body = new byte[0];

  private HttpMessage(String head) {
    this.head = head;
  }

  /** An error as S3 words it. */
  static HttpMessage error(int status, String code, boolean withBody) {
    byte[] xml =
        "<Error><Code>%s</Code><Message>Injected by the fault proxy.</Message></Error>"
            .formatted(code)
            .getBytes(UTF_8);
    HttpMessage reply =
        new HttpMessage(
            String.join(
                "\r\n",
                "HTTP/1.1 " + status + " " + code,
                "Content-Type: application/xml",
                "Content-Length: " + xml.length,
                "\r\n"));
    if (withBody) {
      reply.body = xml;
    }
    return reply;
  }

  static HttpMessage readHead(InputStream in) throws IOException {
    return new HttpMessage(readThrough(in, "\r\n\r\n"));
  }

  void readBody(InputStream in) throws IOException {
    if (!header("Transfer-Encoding").equalsIgnoreCase("chunked")) {
      String length = header("Content-Length");
      body = readExactly(in, length.isEmpty() ? 0 : Long.parseLong(length), MAX_BODY_BYTES);
      return;
    }
    ByteArrayOutputStream chunks = new ByteArrayOutputStream();
    long size;
    do {
      String line = readThrough(in, "\r\n");
      size = Long.parseLong(line.split("[;\r]", 2)[0], 16);
      chunks.writeBytes(line.getBytes(ISO_8859_1));
      chunks.writeBytes(readExactly(in, size + 2, MAX_BODY_BYTES - chunks.size()));
    } while (size > 0);
    body = chunks.toByteArray();
  }

  /** A word of the first line: a request's method and target, or a reply's version and status. */
  String word(int index) {
    return head.split("[ \r]", index + 2)[index];
  }

  /** The value of a header, or "". */
  String header(String name) {
    for (int at = head.indexOf('\n') + 1; at < head.length(); at = head.indexOf('\n', at) + 1) {
      if (head.regionMatches(true, at, name + ":", 0, name.length() + 1)) {
        return head.substring(at + name.length() + 1, head.indexOf('\n', at)).strip();
      }
    }
    return "";
  }

  void damageBody() {
    if (body.length > 0) {
      body[body.length / 2] ^= 1;
    }
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(head.getBytes(ISO_8859_1));
    out.write(body);
    out.flush();
  }

  private static byte[] readExactly(InputStream in, long length, int limit) throws IOException {
    if (length < 0 || length > limit) {
      throw new IOException("the proxy carries at most " + MAX_BODY_BYTES + " bytes a message");
    }
    byte[] bytes = new byte[(int) length];
    if (in.readNBytes(bytes, 0, bytes.length) < length) {
      throw new EOFException();
    }
    return bytes;
  }

  private static String readThrough(InputStream in, String end) throws IOException {
    StringBuilder text = new StringBuilder(512);
    while (text.length() < MAX_HEAD_BYTES) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      text.append((char) next);
      if (next == '\n' && text.indexOf(end, text.length() - end.length()) >= 0) {
        return text.toString();
      }
    }
    throw new IOException("not HTTP");
  }
}
