package io.voltlake.sink.storage;

import static io.voltlake.sink.storage.S3Endpoint.firstOf;

import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.common.StorageSharedKeyCredential;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/**
 * Where a storage account is, and the one source of credentials that the settings choose for it.
 *
 * @param endpoint the URL of its Blob service
 * @param source says where the credentials come from, never what they are
 * @param client a builder that has both, unless the credential is a SAS token
 * @param sasToken the token, or "". The SDK is not given it, because its logs quote URLs, and under
 *     Kafka Connect we cannot turn them off
 */
record AzureAccount(
    String endpoint, String source, BlobServiceClientBuilder client, String sasToken) {
  private static final String CONNECTION_STRING = StorageSettings.AZURE_CONNECTION_STRING.key();

  static AzureAccount of(
      BucketPath root, Settings settings, Map<String, String> environment, OkHttpClient http) {
    Optional<String> given = settings.find(StorageSettings.AZURE_CONNECTION_STRING);
    Optional<String> sas = settings.find(StorageSettings.AZURE_SAS_TOKEN);
    boolean identity = settings.get(StorageSettings.AZURE_IDENTITY);
    // Azure's own variables may be set for another program, so they count only if ours are not.
    if (given.isEmpty() && sas.isEmpty() && !identity) {
      given = firstOf(environment, "AZURE_STORAGE_CONNECTION_STRING");
      sas = firstOf(environment, "AZURE_STORAGE_SAS_TOKEN");
    }
    Map<String, String> fields = fieldsOf(given.orElse(""));
    String endpoint = endpointOf(root, fields);
    BlobServiceClientBuilder client = new BlobServiceClientBuilder().endpoint(endpoint);
    if (identity) {
      if (!endpoint.startsWith("https:")) {
        throw new SettingsException("azure.managed.identity needs a BlobEndpoint with https.");
      }
      client.credential(new AzureIdentity(settings, http));
      return new AzureAccount(endpoint, "the managed identity", client, "");
    }
    if (sas.isPresent()) {
      return withSasToken(endpoint, "azure.sas.token", client, sas.get());
    }
    String signature = fields.get("SharedAccessSignature");
    String name = fields.get("AccountName");
    String key = fields.get("AccountKey");
    if (signature != null) {
      return withSasToken(endpoint, CONNECTION_STRING, client, signature);
    }
    if (name == null
        || key == null
        || !key.matches("([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}(==|[A-Za-z0-9+/][A-Za-z0-9+/=])")) {
      throw new SettingsException(
          given.isPresent()
              ? CONNECTION_STRING
                  + ": expected an AccountName and an AccountKey in Base64, or a"
                  + " SharedAccessSignature. Copy it whole from the Azure portal."
              : root.origin()
                  + ": no credentials. Set azure.connection.string or azure.sas.token, or"
                  + " azure.managed.identity=true.");
    }
    client.credential(new StorageSharedKeyCredential(name, key));
    return new AzureAccount(endpoint, CONNECTION_STRING, client, "");
  }

  private static AzureAccount withSasToken(
      String endpoint, String source, BlobServiceClientBuilder client, String token) {
    if (!token.matches("\\??[\\w%=&:.,+/~-]+") || !token.contains("sig=")) {
      throw new SettingsException(
          source + ": expected a whole SAS token, without a URL or quotes.");
    }
    return new AzureAccount(endpoint, source, client, token.replaceFirst("^\\?", ""));
  }

  @Override
  public String toString() {
    return endpoint;
  }

  /** The SDK's parser would let the string choose the account, whatever the location says. */
  private static Map<String, String> fieldsOf(String connectionString) {
    Map<String, String> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String field : connectionString.split(";", -1)) {
      String[] nameAndValue = field.split("=", 2);
      if (nameAndValue.length == 2 && !nameAndValue[1].isBlank()) {
        fields.put(nameAndValue[0].strip(), nameAndValue[1].strip());
      }
    }
    return fields;
  }

  /** ADLS Gen2 serves the same files through the Blob service, so one client does for both. */
  private static String endpointOf(BucketPath root, Map<String, String> fields) {
    String host = root.origin().substring(root.origin().indexOf('@') + 1);
    String override = fields.get("BlobEndpoint");
    if (override == null) {
      requireAccount(root, host, fields.getOrDefault("AccountName", host));
      return "https://" + host.replaceFirst("\\.dfs\\.", ".blob.");
    }
    HttpUrl url = HttpUrl.parse(override);
    if (url == null || url.query() != null || !url.username().isEmpty()) {
      throw new SettingsException(
          CONNECTION_STRING + ": BlobEndpoint must be an http or https URL with no query.");
    } else if (url.host().matches(".*\\.(blob|dfs)\\.core\\..*")) {
      requireAccount(root, host, url.host());
    }
    return url.toString().replaceFirst("/$", "");
  }

  /** {@code named} is an account's name, or a host that starts with one. */
  private static void requireAccount(BucketPath root, String host, String named) {
    String account = host.substring(0, host.indexOf('.'));
    if (!(named + ".").startsWith(account + ".")) {
      throw new SettingsException(
          "%s is in the account %s, but %s is for another. Mend one of them."
              .formatted(root, account, CONNECTION_STRING));
    }
  }
}
