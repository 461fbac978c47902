package io.voltlake.check.table;

import io.minio.credentials.AwsConfigProvider;
import io.minio.credentials.Credentials;
import io.minio.credentials.IamAwsProvider;
import io.minio.credentials.Provider;
import io.minio.credentials.StaticProvider;
import java.security.ProviderException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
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

  /**
   * Reads the variables that the daemon reads. The credentials are the first that are set of: the
   * instance role, Voltlake's keys, AWS's keys, and the AWS profile.
   */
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
    if (isOn(environment, "VOLTLAKE_S3_INSTANCE_ROLE")) {
      return instanceRole(first(environment, "VOLTLAKE_S3_INSTANCE_ROLE_ENDPOINT").orElse(null));
    }
    String token = first(environment, "AWS_SESSION_TOKEN").orElse(null);
    return keys(environment, "VOLTLAKE_S3_ACCESS_KEY", "VOLTLAKE_S3_SECRET_KEY", null)
        .or(() -> keys(environment, "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", token))
        .orElse(() -> profile(environment));
  }

  /** Half a pair fails only when it is used, so that a table on disk can still be read. */
  private static Optional<Provider> keys(
      Map<String, String> environment, String keyName, String secretName, @Nullable String token) {
    Optional<String> key = first(environment, keyName);
    Optional<String> secret = first(environment, secretName);
    if (key.isEmpty() && secret.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        () -> {
          if (key.isEmpty() || secret.isEmpty()) {
            throw new IllegalArgumentException(
                keyName + " and " + secretName + " must both be set.");
          }
          return new Credentials(key.get(), secret.get(), token, null);
        });
  }

  private static Provider instanceRole(@Nullable String endpoint) {
    // The SDK takes an address that it cannot parse to mean the usual one.
    if (endpoint != null && HttpUrl.parse(endpoint) == null) {
      throw new IllegalArgumentException(
          "VOLTLAKE_S3_INSTANCE_ROLE_ENDPOINT: expected an http or https URL.");
    }
    Provider role = new IamAwsProvider(endpoint, new OkHttpClient());
    return () -> {
      try {
        return role.fetch();
      } catch (ProviderException e) {
        throw new IllegalArgumentException(
            "No S3 credentials from the instance role (" + e.getMessage() + ").");
      }
    };
  }

  private static Credentials profile(Map<String, String> environment) {
    try {
      return new AwsConfigProvider(
              first(environment, "AWS_SHARED_CREDENTIALS_FILE").orElse(null),
              first(environment, "AWS_PROFILE").orElse(null))
          .fetch();
    } catch (ProviderException e) {
      throw new IllegalArgumentException(
          "No S3 credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE,"
              + " or VOLTLAKE_S3_INSTANCE_ROLE=true.",
          e);
    }
  }

  static boolean isOn(Map<String, String> environment, String name) {
    return first(environment, name).filter("true"::equalsIgnoreCase).isPresent();
  }

  static Optional<String> first(Map<String, String> environment, String... names) {
    return Stream.of(names)
        .map(name -> environment.getOrDefault(name, "").strip())
        .filter(value -> !value.isEmpty())
        .findFirst();
  }
}
