package io.voltlake.sink.storage;

import io.minio.Http;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One S3 operation, before it is addressed and signed. */
record S3Request(
    Http.Method method,
    S3Location location,
    Map<String, String> query,
    Map<String, String> headers,
    @Nullable Payload body) {
  static S3Request of(Http.Method method, S3Location location) {
    return new S3Request(method, location, Map.of(), Map.of(), null);
  }

  static S3Request put(S3Location location, Payload body) {
    return new S3Request(
        Http.Method.PUT,
        location,
        Map.of(),
        Map.of("x-amz-checksum-crc32c", body.checksum()),
        body);
  }

  static S3Request post(S3Location location, Payload body) {
    return new S3Request(Http.Method.POST, location, Map.of(), Map.of(), body);
  }

  S3Request withQuery(String name, String value) {
    return new S3Request(method, location, merged(query, Map.of(name, value)), headers, body);
  }

  S3Request withHeader(String name, String value) {
    return withHeaders(Map.of(name, value));
  }

  S3Request withHeaders(Map<String, String> more) {
    return new S3Request(method, location, query, merged(headers, more), body);
  }

  boolean isListing() {
    return query.containsKey("list-type");
  }

  /** Says that this failed, as the start of a message. */
  String cannot() {
    String verb =
        switch (method) {
          case GET, HEAD -> isListing() ? "list" : "read";
          case DELETE -> "delete";
          default -> "write";
        };
    return location + ": cannot " + verb + ": ";
  }

  private static Map<String, String> merged(Map<String, String> base, Map<String, String> more) {
    Map<String, String> all = new HashMap<>(base);
    all.putAll(more);
    return all;
  }
}
