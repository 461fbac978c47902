package io.voltlake.sink.storage;

import java.io.IOException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Objects;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Puts each failure in one line that names the object, the cause and the setting to look at. */
record S3Failures(S3Endpoint endpoint, String credentials) {
  static final String UPGRADE =
      ", so two writers could overwrite each other. Upgrade it (MinIO 2025-01-20 works).";

  /** The server answered, but not as hoped. */
  IOException of(S3Request request, S3Reply reply) {
    String said = reply.code().isEmpty() ? "HTTP " + reply.status() : reply.code();
    String answer = endpoint + " answered " + said + detail(reply);
    if (reply.isPassingFailure() || reply.status() > 501) {
      return new IOException(request.cannot() + answer + ". Check the store's health and load.");
    }
    if (said.equals("RequestTimeTooSkewed")) {
      return new IOException(request.cannot() + answer + ". Set this machine's clock.");
    }
    return new StoreRefusal(request.cannot() + refusal(request, reply, answer));
  }

  /** There was no answer. */
  IOException of(S3Request request, IOException cause) {
    if (cause instanceof SSLPeerUnverifiedException) {
      return new StoreRefusal(
          request.cannot()
              + "the certificate of %s is for another name. Check s3.endpoint."
                  .formatted(endpoint));
    }
    if (cause.getCause() instanceof CertificateException) {
      return new StoreRefusal(
          request.cannot()
              + "the certificate of %s is not trusted (%s). Put its CA in s3.ca.file."
                  .formatted(endpoint, reason(cause)));
    }
    if (cause instanceof SSLException
        && reason(cause).matches(".*(plaintext|nrecognized|parse TLS).*")) {
      return new StoreRefusal(
          request.cannot() + endpoint + " does not speak TLS. Check the scheme of s3.endpoint.");
    }
    return new IOException(
        request.cannot()
            + "no answer from %s (%s). Check s3.endpoint, and that the store is up."
                .formatted(endpoint, reason(cause)),
        cause);
  }

  private String refusal(S3Request request, S3Reply reply, String answer) {
    String region = reply.element("Region");
    region = region.isEmpty() ? reply.header("x-amz-bucket-region") : region;
    if (reply.status() == 501
        && request.headers().containsKey("If-None-Match")
        && !isAboutKeys(reply)) {
      return "the server at " + endpoint + " does not implement If-None-Match" + UPGRADE;
    }
    return switch (reply.code()) {
      case "InvalidAccessKeyId" ->
          "%s does not know the access key. Check %s.".formatted(endpoint, credentials);
      case "SignatureDoesNotMatch" ->
          "%s says that the secret key is wrong. Check %s.".formatted(endpoint, credentials);
      case "ExpiredToken", "InvalidToken", "InvalidTokenId" ->
          "the session token is wrong or has expired. Check %s.".formatted(credentials);
      case "NoSuchBucket" ->
          "there is no bucket %s at %s. Create it, or mend lake.uri."
              .formatted(request.location().bucket(), endpoint);
      case "AuthorizationHeaderMalformed",
          "PermanentRedirect",
          "TemporaryRedirect",
          "InvalidRegion",
          "IllegalLocationConstraintException" ->
          "%s. The region used is %s; set s3.region to %s."
              .formatted(answer, endpoint.region(), region.isEmpty() ? "the bucket's" : region);
      case "AccessDenied" ->
          "%s. Check the bucket's policy, and the policy of the key from %s."
              .formatted(answer, credentials);
      case "" -> answer + ", which is not what S3 would. Check s3.endpoint.";
      default ->
          answer + (isAboutKeys(reply) ? ". Check s3.encryption." : ". Check the s3 settings.");
    };
  }

  private static boolean isAboutKeys(S3Reply reply) {
    return (reply.code() + reply.element("Message")).matches("(?i).*(kms|encrypt).*");
  }

  private static String detail(S3Reply reply) {
    String message = reply.succeeded() ? "" : reply.element("Message").replaceFirst("\\.$", "");
    return message.isEmpty() ? "" : " (" + message + ")";
  }

  private static String reason(Throwable failure) {
    if (failure instanceof UnknownHostException) {
      return "unknown host";
    }
    Throwable cause = failure.getCause();
    if (cause != null && cause.getMessage() != null) {
      return reason(cause);
    }
    return Objects.requireNonNullElse(failure.getMessage(), failure.toString())
        .replaceAll("\\s+", " ");
  }
}
