package io.voltlake.check.table;

import static io.voltlake.check.table.S3Access.first;

import com.azure.core.credential.AccessToken;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.Proxy;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import reactor.core.publisher.Mono;

/** Finds an Azure account and its credentials in the variables that the daemon reads. */
final class AzureAccess {
  private static final String OURS = "VOLTLAKE_AZURE_";

  private final Map<String, String> environment;
  private final boolean identity;
  private final String connectionString;
  private final Optional<String> sasToken;

  AzureAccess(Map<String, String> environment) {
    this.environment = environment;
    identity = S3Access.isOn(environment, OURS + "MANAGED_IDENTITY");
    boolean ours =
        identity || first(environment, OURS + "CONNECTION_STRING", OURS + "SAS_TOKEN").isPresent();
    String prefix = ours ? OURS : "AZURE_STORAGE_";
    connectionString = first(environment, prefix + "CONNECTION_STRING").orElse("");
    sasToken = first(environment, prefix + "SAS_TOKEN");
  }

  /** A client for the account at this host, such as {@code acme.dfs.core.windows.net}. */
  BlobServiceClientBuilder client(String host) {
    String endpoint = field("BlobEndpoint").orElse("https://" + host.replace(".dfs.", ".blob."));
    String account = host.substring(0, host.indexOf('.') + 1);
    if (endpoint.matches(".*\\.(blob|dfs)\\.core\\..*") && !endpoint.contains("//" + account)) {
      throw new IllegalArgumentException(
          "The table is at "
              + host
              + ", but the connection string's BlobEndpoint is for another account. Mend one of them.");
    }
    BlobServiceClientBuilder client = new BlobServiceClientBuilder().endpoint(endpoint);
    if (identity) {
      Request request = tokenRequest();
      return client.credential(context -> Mono.fromCallable(() -> fetchToken(request)));
    }
    Optional<String> signature = sasToken.or(() -> field("SharedAccessSignature"));
    if (signature.isPresent()) {
      return client.sasToken(signature.get());
    }
    Optional<String> name = field("AccountName");
    Optional<String> key = field("AccountKey");
    if (name.isEmpty() || key.isEmpty()) {
      throw new IllegalArgumentException(
          "No Azure credentials. Set VOLTLAKE_AZURE_CONNECTION_STRING or VOLTLAKE_AZURE_SAS_TOKEN,"
              + " or VOLTLAKE_AZURE_MANAGED_IDENTITY=true.");
    }
    return client.credential(new StorageSharedKeyCredential(name.get(), key.get()));
  }

  private Optional<String> field(String name) {
    return Pattern.compile("(?i)(?:^|;)\\s*" + name + "\\s*=([^;]+)")
        .matcher(connectionString)
        .results()
        .map(found -> found.group(1).strip())
        .findFirst();
  }

  private Request tokenRequest() {
    String service =
        first(environment, OURS + "MANAGED_IDENTITY_ENDPOINT").orElse("http://169.254.169.254");
    HttpUrl.Builder url =
        HttpUrl.get(service)
            .newBuilder()
            .addPathSegments("metadata/identity/oauth2/token")
            .query("api-version=2018-02-01&resource=https://storage.azure.com/");
    first(environment, OURS + "MANAGED_IDENTITY_CLIENT_ID")
        .ifPresent(id -> url.addQueryParameter("client_id", id));
    return new Request.Builder().url(url.build()).header("Metadata", "true").build();
  }

  private static AccessToken fetchToken(Request request) throws IOException {
    OkHttpClient direct = new OkHttpClient.Builder().proxy(Proxy.NO_PROXY).build();
    try (Response response = direct.newCall(request).execute()) {
      if (!response.isSuccessful()) {
        throw new IOException("the managed identity has no token: HTTP " + response.code());
      }
      JsonNode reply = new ObjectMapper().readTree(response.peekBody(64 << 10).bytes());
      Instant expiry = Instant.ofEpochSecond(reply.path("expires_on").asLong());
      return new AccessToken(reply.path("access_token").asText(), expiry.atOffset(ZoneOffset.UTC));
    }
  }
}
