package io.voltlake.check.table;

import io.minio.credentials.AwsConfigProvider;
import io.minio.credentials.Credentials;
import io.minio.credentials.Provider;
import io.minio.credentials.StaticProvider;
import java.security.ProviderException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to reach an S3 server.
 *
 * @param endpoint its URL, or null for AWS itself
 */
public record S3Access(@Nullable String endpoint, String region, Provider credentials) {
  private static final String DEFAULT_REGION = "us-east-1";

  public static S3Access of(String endpoint, String accessKey, String secretKey) {
    return new S3Access(endpoint, DEFAULT_REGION, new StaticProvider(accessKey, secretKey, null));
  }

  /** Takes Voltlake's variables first, then AWS's, then the AWS profile. */
  public static S3Access from(Map<String, String> environment) {
    return new S3Access(
        first(environment, "VOLTLAKE_S3_ENDPOINT", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
            .orElse(null),
        first(environment, "VOLTLAKE_S3_REGION", "AWS_REGION", "AWS_DEFAULT_REGION")
            .orElse(DEFAULT_REGION),
        credentials(environment));
  }

  /** A copy with each argument that is not null put in place. */
  public S3Access overriddenBy(@Nullable String newEndpoint, @Nullable String newRegion) {
    return new S3Access(
        newEndpoint == null ? endpoint : newEndpoint,
        newRegion == null ? region : newRegion,
        credentials);
  }

  private static Provider credentials(Map<String, String> environment) {
    Optional<String> accessKey = first(environment, "AWS_ACCESS_KEY_ID");
    Optional<String> secretKey = first(environment, "AWS_SECRET_ACCESS_KEY");
    if (accessKey.isPresent() && secretKey.isPresent()) {
      String token = first(environment, "AWS_SESSION_TOKEN").orElse(null);
      return new StaticProvider(accessKey.get(), secretKey.get(), token);
    }
    return () -> profile(environment);
  }

  private static Credentials profile(Map<String, String> environment) {
    try {
      return new AwsConfigProvider(
              first(environment, "AWS_SHARED_CREDENTIALS_FILE").orElse(null),
              first(environment, "AWS_PROFILE").orElse(null))
          .fetch();
    } catch (ProviderException e) {
      throw new IllegalArgumentException(
          "No S3 credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.", e);
    }
  }

  private static Optional<String> first(Map<String, String> environment, String... names) {
    return Stream.of(names)
        .map(name -> environment.getOrDefault(name, "").strip())
        .filter(value -> !value.isEmpty())
        .findFirst();
  }
}
