package io.voltlake.sink.storage;

import io.minio.errors.ErrorResponseException;
import java.io.IOException;
import java.util.Objects;

/**
 * Puts each failure in one line that names the cause and the setting to look at.
 *
 * @param credentials where the keys come from
 */
record S3Failures(S3Endpoint endpoint, String bucket, String credentials) {
  private static final String NOT_S3 = ", which is not what S3 would. Check s3.endpoint.";

  /** A {@link StoreRefusal} if trying again cannot help. The SDK's own text is never passed on. */
  IOException explain(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Error fatal) {
        throw fatal;
      } else if (cause instanceof ErrorResponseException sdk) {
        return answered(new S3Error(sdk.response(), sdk.errorResponse()));
      } else if (cause instanceof S3Error error) {
        return answered(error);
      } else if (cause instanceof IOException network) {
        return Connections.explain(network, endpoint.toString(), "s3.endpoint");
      }
    }
    return new StoreRefusal(endpoint + " answered HTTP 200" + NOT_S3);
  }

  /** Says that the server "ignores", or "does not implement", put-if-absent. */
  String unsafe(String verb) {
    return "the server at %s %s If-None-Match, so two writers could overwrite each other."
            .formatted(endpoint, verb)
        + " Upgrade it (MinIO 2025-01-20 and SeaweedFS 4.18 work). Garage and the S3 interface of"
        + " Google Cloud Storage ignore that header, and cannot hold a lake.";
  }

  private IOException answered(S3Error error) {
    String answer =
        "%s answered %s%s"
            .formatted(
                endpoint,
                error.code.isEmpty() ? error.getMessage() : error.code,
                error.detail.isEmpty() ? "" : " (" + error.detail + ")");
    if (error.isTransient()) {
      return new IOException(answer + ". Check the store's health and load.");
    }
    if (error.code.equals("RequestTimeTooSkewed")) {
      return new IOException(answer + ". Set this machine's clock.");
    }
    return new StoreRefusal(refusal(error, answer));
  }

  private String refusal(S3Error error, String answer) {
    boolean aboutEncryption = (error.code + error.detail).matches("(?i).*(kms|encrypt).*");
    if (error.status == 501 && error.conditional && !aboutEncryption) {
      return unsafe("does not implement");
    }
    return switch (error.code) {
      case "InvalidAccessKeyId" ->
          "%s does not know the access key. Check %s.".formatted(endpoint, credentials);
      case "SignatureDoesNotMatch" ->
          "%s says that the secret key is wrong. Check %s.".formatted(endpoint, credentials);
      case "ExpiredToken", "InvalidToken", "InvalidTokenId" ->
          "the session token is wrong or has expired. Check %s.".formatted(credentials);
      case "NoSuchBucket" ->
          "there is no bucket %s at %s. Create it, or mend lake.uri.".formatted(bucket, endpoint);
      case "AuthorizationHeaderMalformed",
          "PermanentRedirect",
          "TemporaryRedirect",
          "InvalidRegion",
          "IllegalLocationConstraintException" ->
          "%s. The region used is %s; set s3.region to %s."
              .formatted(
                  answer,
                  endpoint.region(),
                  Objects.requireNonNullElse(error.region, "the bucket's"));
      case "AccessDenied" ->
          "%s. Check the bucket's policy, and the policy of the key from %s."
              .formatted(answer, credentials);
      case "" -> answer + NOT_S3;
      default -> answer + (aboutEncryption ? ". Check s3.encryption." : ". Check the s3 settings.");
    };
  }
}
