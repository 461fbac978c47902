package io.voltlake.sink.storage;

import io.minio.Http;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** The server's address and region, and whether the bucket goes in the host name. */
final class S3Endpoint {
  private final Http.BaseUrl base;
  private final String region;

  S3Endpoint(Settings settings, Map<String, String> environment) {
    Optional<Http.BaseUrl> given =
        settings
            .find(StorageSettings.ENDPOINT)
            .or(() -> firstOf(environment, "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"))
            .map(S3Endpoint::parse);
    region =
        settings
            .find(StorageSettings.REGION)
            .or(() -> given.map(Http.BaseUrl::region))
            .or(() -> firstOf(environment, "AWS_REGION", "AWS_DEFAULT_REGION"))
            .orElse(Http.US_EAST_1);
    if (!region.matches("[A-Za-z0-9]([A-Za-z0-9_-]{0,61}[A-Za-z0-9])?")) {
      throw new SettingsException("s3.region=" + region + ": expected a name such as eu-west-1");
    }
    String domain = region.startsWith("cn-") ? ".amazonaws.com.cn" : ".amazonaws.com";
    base = given.orElseGet(() -> parse("https://s3." + region + domain));
    Optional<Boolean> pathStyle = settings.find(StorageSettings.PATH_STYLE);
    if (pathStyle.orElse(base.awsDomainSuffix() == null)) {
      base.disableVirtualStyleEndpoint();
    } else if (HttpUrl.get(base.toString()).host().matches("[0-9.]+|.*:.*")) {
      throw new SettingsException("s3.path.style=false needs a host name in s3.endpoint.");
    } else {
      base.enableVirtualStyleEndpoint();
    }
  }

  String region() {
    return region;
  }

  Http.BaseUrl baseUrl() {
    return base;
  }

  @Override
  public String toString() {
    return base.toString().replaceFirst("/$", "");
  }

  static Optional<String> firstOf(Map<String, String> environment, String... names) {
    return Stream.of(names)
        .map(name -> environment.getOrDefault(name, "").strip())
        .filter(value -> !value.isEmpty())
        .findFirst();
  }

  private static Http.BaseUrl parse(String text) {
    if (text.contains("@")) {
      throw new SettingsException(
          "s3.endpoint must not hold credentials. Use AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.");
    }
    try {
      HttpUrl url = HttpUrl.get(text);
      if (url.query() == null) {
        return new Http.BaseUrl(url);
      }
    } catch (IllegalArgumentException malformed) {
      // Reported below, in the user's terms.
    }
    throw new SettingsException(
        "s3.endpoint="
            + text
            + ": expected a scheme, host and port only, such as https://minio.example.com:9000");
  }
}
