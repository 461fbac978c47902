package io.voltlake.sink.storage;

import io.voltlake.sink.config.SettingsException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A place in an S3 bucket or an Azure container. As in Hadoop and the AWS CLI, its text is literal:
 * nothing is escaped.
 *
 * @param origin the URI of the whole bucket, such as {@code s3://lake}
 * @param key without a slash at either end; "" is the whole bucket
 */
record BucketPath(String origin, String bucket, String key) {
  private static final Pattern S3 =
      Pattern.compile("(?s)((?i:s3a?)://([a-z0-9][a-z0-9.-]{1,61}[a-z0-9]))(/.*)?");
  private static final Pattern AZURE =
      Pattern.compile(
          "(?s)((?i:abfss?|wasbs?)://([a-z0-9][a-z0-9-]{1,61}[a-z0-9])"
              + "@[a-z0-9]{3,24}\\.(?:dfs|blob)\\.[a-z0-9.]+)(/.*)?");
  private static final Pattern SLASH = Pattern.compile("/");

  static BucketPath inS3(String location) {
    if (location.matches("(?s)[^/]*//([^/]*|[^/]*:.*)@.*")) {
      throw new SettingsException(
          "An S3 location must not hold credentials. Use AWS_ACCESS_KEY_ID and"
              + " AWS_SECRET_ACCESS_KEY, or the AWS profile.");
    }
    Matcher parts = S3.matcher(location);
    if (!parts.matches() || parts.group(2).contains("..")) {
      throw new SettingsException(
          location
              + ": expected s3://bucket/prefix, with a bucket of 3 to 63 lower-case letters,"
              + " digits, dots and hyphens. The server's address goes in s3.endpoint.");
    }
    return of(parts);
  }

  static BucketPath inAzure(String location) {
    Matcher parts = AZURE.matcher(location);
    // The location is not repeated, because it may hold a token.
    if (!parts.matches() || location.matches("(?s).*[?&]sig=.*")) {
      throw new SettingsException(
          "An Azure location is abfss://container@account.dfs.core.windows.net/prefix, with the"
              + " container and the account in lower case. A SAS token goes in azure.sas.token.");
    }
    return of(parts);
  }

  /** From a match whose groups are the origin, the bucket and the prefix. */
  private static BucketPath of(Matcher parts) {
    BucketPath root =
        new BucketPath(parts.group(1).toLowerCase(Locale.ROOT), parts.group(2), "")
            .resolve(Objects.requireNonNullElse(parts.group(3), ""));
    if (root.hasDotDot()) {
      throw new SettingsException(parts.group() + ": a prefix cannot have .. in it.");
    }
    return root;
  }

  BucketPath resolve(String relative) {
    return new BucketPath(
        origin,
        bucket,
        SLASH
            .splitAsStream(key + "/" + relative)
            .filter(name -> !name.isEmpty() && !name.equals("."))
            .collect(Collectors.joining("/")));
  }

  /** Whether it has a ".." segment, which HTTP would resolve to somewhere else. */
  boolean hasDotDot() {
    return ("/" + key + "/").contains("/../");
  }

  /** What the keys below this one start with. */
  String prefix() {
    return key.isEmpty() ? "" : key + "/";
  }

  @Override
  public String toString() {
    return origin + (key.isEmpty() ? "" : "/" + key);
  }
}
