package io.voltlake.sink.storage;

import io.minio.Xml;
import io.minio.errors.XmlParserException;
import io.minio.messages.ErrorResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.Set;
import okhttp3.Interceptor;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * An error that the server answered with. It takes the place of the SDK's own exceptions, whose
 * text has every header of the request in it, the session token among them.
 */
final class S3Error extends IOException {
  private static final long serialVersionUID = 1;
  private static final int MAX_BODY_BYTES = 16 << 10;
  private static final Set<Integer> TRANSIENT_STATUSES = Set.of(408, 409, 429);
  private static final Set<String> TRANSIENT_CODES =
      Set.of("RequestTimeout", "BadDigest", "XAmzContentChecksumMismatch", "IncompleteBody");

  final int status;

  /** S3's name for the error, or "" if the server did not answer as S3 does. */
  final String code;

  /** The server's own explanation, short and on one line. */
  final String detail;

  /** The bucket's region, if the server gave it. */
  final @Nullable String region;

  /** Whether the request had If-None-Match. */
  final boolean conditional;

  S3Error(Response response, @Nullable ErrorResponse body) {
    super("HTTP " + response.code());
    status = response.code();
    // The reply to a HEAD has no body to name the error.
    boolean missing = status == 404 && response.request().method().equals("HEAD");
    code = body != null ? body.code() : missing ? "NoSuchKey" : "";
    String message = body == null ? "" : Objects.requireNonNullElse(body.message(), "");
    detail =
        message
            .substring(0, Math.min(message.length(), 300))
            .replaceAll("\\p{Cntrl}+|\\.$", " ")
            .strip();
    region = response.header("x-amz-bucket-region");
    conditional = response.request().header("If-None-Match") != null;
  }

  /** Looks at each reply before the SDK does, and throws if it is an error. */
  static Response intercept(Interceptor.Chain chain) throws IOException {
    Response response = chain.proceed(chain.request());
    boolean objectData =
        chain.request().url().query() == null && !chain.request().method().equals("DELETE");
    if (response.isSuccessful() && !objectData) {
      // The SDK would report a connection that breaks in mid-reply as malformed XML.
      response.body().source().request(Long.MAX_VALUE);
      return response;
    }
    // A web server that says 200 to anything must not pass for a store.
    if (response.isSuccessful() && response.header("ETag") != null) {
      return response;
    }
    try (response) {
      boolean xml = String.valueOf(response.header("Content-Type")).contains("xml");
      throw new S3Error(
          response,
          xml
              ? Xml.unmarshal(ErrorResponse.class, response.peekBody(MAX_BODY_BYTES).string())
              : null);
    } catch (XmlParserException notS3) {
      throw new S3Error(response, null);
    }
  }

  /** Whether sending the same request again may get a better answer. */
  boolean isTransient() {
    // Completing a multipart upload can fail after its 200 has been sent.
    return (status == 200 && !code.isEmpty())
        || (status >= 500 && status != 501)
        || TRANSIENT_STATUSES.contains(status)
        || TRANSIENT_CODES.contains(code);
  }
}
