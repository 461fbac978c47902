package io.voltlake.sink.storage;

import io.voltlake.sink.config.Setting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Where the lake is and how to reach it. */
public final class StorageSettings {
  /** What the server is asked to encrypt objects with. */
  public enum Encryption {
    NONE,
    S3,
    KMS
  }

  public static final Setting<String> LAKE_URI =
      Setting.text(
          "lake.uri",
          "The lake: a directory, file:, s3://bucket/prefix, s3a://bucket/prefix or"
              + " abfss://container@account.dfs.core.windows.net/prefix.");
  public static final Setting<String> ENDPOINT =
      Setting.text(
          "s3.endpoint",
          "The S3 server, such as https://minio.example.com:9000. Else AWS_ENDPOINT_URL_S3 or"
              + " AWS_ENDPOINT_URL, else Amazon S3.");
  public static final Setting<String> REGION =
      Setting.text(
          "s3.region",
          "The bucket's region. Else the one in an Amazon endpoint's name, AWS_REGION or"
              + " AWS_DEFAULT_REGION, else us-east-1.");
  public static final Setting<Boolean> PATH_STYLE =
      Setting.flag(
          "s3.path.style",
          "Whether the bucket goes in the path instead of the host name. Unless set, it does"
              + " everywhere but on Amazon S3.");
  public static final Setting<Path> CA_FILE =
      Setting.path(
          "s3.ca.file", "PEM certificates to trust for S3 or Azure, besides the JVM's own.");
  public static final Setting<String> ACCESS_KEY =
      Setting.text(
              "s3.access.key",
              "An access key, for hosts such as Kafka Connect where AWS_ACCESS_KEY_ID and the AWS"
                  + " profile are awkward.")
          .asSecret();
  public static final Setting<String> SECRET_KEY =
      Setting.text("s3.secret.key", "The secret of s3.access.key.").asSecret();
  public static final Setting<Boolean> INSTANCE_ROLE =
      Setting.flag(
              "s3.instance.role",
              "Take credentials from the role of the EC2 instance, ECS task or EKS pod.")
          .withDefault("false");
  public static final Setting<String> INSTANCE_ROLE_ENDPOINT =
      Setting.text(
          "s3.instance.role.endpoint", "Where to ask for the role, if not at AWS's usual address.");
  public static final Setting<Encryption> ENCRYPTION =
      Setting.choice(
              "s3.encryption",
              Encryption.class,
              "Server-side encryption to ask for. With none, the bucket's default applies.")
          .withDefault("none");
  public static final Setting<String> KMS_KEY =
      Setting.text("s3.encryption.kms.key", "The key for s3.encryption=kms, if not the default.")
          .requiring(key -> key.matches("[!-~]+"), "expected a key's name, id or ARN");
  public static final Setting<Duration> TIMEOUT =
      Setting.duration("s3.timeout", "How long a request to S3 or Azure may make no progress.")
          .requiring(
              time -> time.toMillis() >= 100 && time.compareTo(Duration.ofHours(1)) <= 0,
              "must be between 100ms and 1h")
          .withDefault("10s");
  public static final Setting<Duration> RETRY_TIME =
      Setting.duration(
              "s3.retry.time",
              "How long a request to S3 or Azure is sent again before its failure is reported.")
          .requiring(time -> time.compareTo(Duration.ofDays(1)) <= 0, "must be at most 1d")
          .withDefault("10s");

  static final Setting<String> AZURE_CONNECTION_STRING =
      Setting.text(
              "azure.connection.string",
              "The storage account's connection string. Its BlobEndpoint, if any, overrides the host"
                  + " in the location. Else AZURE_STORAGE_CONNECTION_STRING.")
          .asSecret();
  static final Setting<String> AZURE_SAS_TOKEN =
      Setting.text(
              "azure.sas.token",
              "A shared access signature for the container. Else AZURE_STORAGE_SAS_TOKEN.")
          .asSecret();
  static final Setting<Boolean> AZURE_IDENTITY =
      Setting.flag(
              "azure.managed.identity",
              "Take credentials from the managed identity of the Azure VM or node.")
          .withDefault("false");
  static final Setting<String> AZURE_IDENTITY_CLIENT =
      Setting.text(
          "azure.managed.identity.client.id", "The client id of a user-assigned identity.");
  static final Setting<String> AZURE_IDENTITY_ENDPOINT =
      Setting.text("azure.managed.identity.endpoint", "Where to ask for the identity's token.")
          .withDefault("http://169.254.169.254");

  public static final List<Setting<?>> ALL =
      List.of(
          LAKE_URI,
          ENDPOINT,
          REGION,
          PATH_STYLE,
          CA_FILE,
          ACCESS_KEY,
          SECRET_KEY,
          INSTANCE_ROLE,
          INSTANCE_ROLE_ENDPOINT,
          ENCRYPTION,
          KMS_KEY,
          TIMEOUT,
          RETRY_TIME,
          AZURE_CONNECTION_STRING,
          AZURE_SAS_TOKEN,
          AZURE_IDENTITY,
          AZURE_IDENTITY_CLIENT,
          AZURE_IDENTITY_ENDPOINT);

  private StorageSettings() {}
}
