package io.voltlake.sink.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.minio.Xml;
import io.minio.errors.XmlParserException;
import java.io.EOFException;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Headers;
import okhttp3.Response;
import okio.BufferedSource;

/** The server's whole answer. A request is over only when its last byte is here. */
final class S3Reply {
  private static final int MAX_ERROR_BYTES = 16 << 10;
  private static final Set<Integer> PASSING_STATUSES = Set.of(408, 409, 429, 500, 502, 503, 504);
  private static final Set<String> PASSING_CODES =
      Set.of("RequestTimeout", "BadDigest", "XAmzContentChecksumMismatch", "IncompleteBody");

  private final int status;
  private final Headers headers;
  private final byte[] body;
  private final String code;

  S3Reply(Response response) throws IOException {
    status = response.code();
    headers = response.headers();
    body = response.isSuccessful() ? readAll(response) : response.peekBody(MAX_ERROR_BYTES).bytes();
    // Completing a multipart upload can fail after its 200 has been sent.
    boolean mayBeError = !response.isSuccessful() || response.request().method().equals("POST");
    code = mayBeError ? element("Code") : "";
  }

  int status() {
    return status;
  }

  /** S3's name for the error, or "" if there is none or the server is not S3. */
  String code() {
    return code;
  }

  boolean succeeded() {
    return status / 100 == 2 && code.isEmpty();
  }

  /** Whether sending the same request again may get a better answer. */
  boolean isPassingFailure() {
    return PASSING_STATUSES.contains(status)
        || PASSING_CODES.contains(code)
        || (status == 200 && !code.isEmpty());
  }

  String header(String name) {
    return Objects.requireNonNullElse(headers.get(name), "");
  }

  byte[] body() {
    return body;
  }

  <T> Optional<T> parse(Class<T> type) {
    try {
      return Optional.of(Xml.unmarshal(type, new String(body, UTF_8)));
    } catch (XmlParserException notS3) {
      return Optional.empty();
    }
  }

  /** One field of an error, short and on one line. Its other fields can repeat a session token. */
  String element(String name) {
    Matcher field = Pattern.compile("<" + name + ">([^<]{0,300})").matcher(new String(body, UTF_8));
    return field.find()
        ? field.group(1).replaceAll("&#39;|&#34;|&apos;|&quot;", "'").replaceAll("\\p{Cntrl}+", " ")
        : "";
  }

  private static byte[] readAll(Response response) throws IOException {
    long length = response.body().contentLength();
    BufferedSource source = response.body().source();
    if (length < 0 || response.request().method().equals("HEAD")) {
      return source.readByteArray();
    }
    byte[] bytes = new byte[Math.toIntExact(length)];
    if (source.inputStream().readNBytes(bytes, 0, bytes.length) < length) {
      throw new EOFException("the reply is cut short");
    }
    return bytes;
  }
}
