package io.voltlake.sink.storage;

import static io.voltlake.sink.storage.S3Endpoint.firstOf;
import static java.util.Objects.requireNonNull;

import io.minio.credentials.AwsConfigProvider;
import io.minio.credentials.Credentials;
import io.minio.credentials.IamAwsProvider;
import io.minio.credentials.Provider;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.security.ProviderException;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * The one source of keys that the settings choose. There is no chain to fall through at run time,
 * so a process never changes identity by accident.
 */
final class S3Credentials {
  private final String source;
  private final Provider provider;
  private volatile @Nullable Credentials lastGood;

  private S3Credentials(String source, Provider provider) {
    this.source = source;
    this.provider = provider;
  }

  static S3Credentials choose(
      Settings settings, Map<String, String> environment, OkHttpClient http) {
    if (settings.get(StorageSettings.INSTANCE_ROLE)) {
      return instanceRole(settings, http);
    }
    if (settings.find(StorageSettings.ACCESS_KEY).isPresent()
        || settings.find(StorageSettings.SECRET_KEY).isPresent()) {
      return fixed(
          "s3.access.key and s3.secret.key",
          settings.find(StorageSettings.ACCESS_KEY),
          settings.find(StorageSettings.SECRET_KEY),
          Optional.empty());
    }
    if (firstOf(environment, "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY").isPresent()) {
      return fixed(
          "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
          firstOf(environment, "AWS_ACCESS_KEY_ID"),
          firstOf(environment, "AWS_SECRET_ACCESS_KEY"),
          firstOf(environment, "AWS_SESSION_TOKEN"));
    }
    return profile(environment);
  }

  /** Says where the keys come from, never what they are. */
  String source() {
    return source;
  }

  /** What {@link #current} last returned. The SDK signs with these. */
  Credentials lastRead() {
    return requireNonNull(lastGood);
  }

  /** Reads the keys afresh. If the source cannot be read just now, returns the last good ones. */
  Credentials current() throws IOException {
    try {
      Credentials fresh = cleaned(provider.fetch());
      lastGood = fresh;
      return fresh;
    } catch (RuntimeException e) {
      Credentials last = lastGood;
      if (last != null) {
        return last;
      }
      // The cause is dropped: a parser's complaint can quote the keys.
      throw new IOException(
          "no credentials from "
              + source
              + (e instanceof ProviderException ? " (" + e.getMessage() + ")" : ""));
    }
  }

  private static S3Credentials instanceRole(Settings settings, OkHttpClient http) {
    String endpoint = settings.find(StorageSettings.INSTANCE_ROLE_ENDPOINT).orElse(null);
    if (endpoint != null && HttpUrl.parse(endpoint) == null) {
      throw new SettingsException("s3.instance.role.endpoint: expected an http or https URL");
    }
    return new S3Credentials("the instance role", new IamAwsProvider(endpoint, http));
  }

  private static S3Credentials fixed(
      String source, Optional<String> accessKey, Optional<String> secret, Optional<String> token) {
    if (accessKey.isEmpty() || secret.isEmpty()) {
      throw new SettingsException(source + " must both be set.");
    }
    Credentials keys = new Credentials(accessKey.get(), secret.get(), token.orElse(null), null);
    return new S3Credentials(source, () -> keys).checked("Mend them.");
  }

  /** The file is read before each request, so that its keys can be rotated without a restart. */
  private static S3Credentials profile(Map<String, String> environment) {
    String home = firstOf(environment, "HOME").orElse(System.getProperty("user.home"));
    String file =
        firstOf(environment, "AWS_SHARED_CREDENTIALS_FILE").orElse(home + "/.aws/credentials");
    String name = firstOf(environment, "AWS_PROFILE").orElse("default");
    return new S3Credentials("profile " + name + " of " + file, new AwsConfigProvider(file, name))
        .checked(
            "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, fill that profile, or set"
                + " s3.instance.role=true.");
  }

  private S3Credentials checked(String advice) {
    try {
      current();
      return this;
    } catch (IOException e) {
      throw new SettingsException("S3: " + e.getMessage() + ". " + advice);
    }
  }

  /** Refuses what cannot go in a header here, because the HTTP client's error would quote it. */
  private static Credentials cleaned(Credentials keys) {
    String accessKey = keys.accessKey().strip();
    String token = keys.sessionToken() == null ? "" : keys.sessionToken().strip();
    if (!(accessKey + token).chars().allMatch(c -> c >= ' ' && c <= '~')) {
      throw new ProviderException("the access key or session token is not plain ASCII");
    }
    return new Credentials(
        accessKey, keys.secretKey().strip(), token.isEmpty() ? null : token, null);
  }
}
