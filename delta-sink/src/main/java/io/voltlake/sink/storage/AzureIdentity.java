package io.voltlake.sink.storage;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.net.Proxy;
import java.time.Instant;
import java.time.ZoneOffset;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import reactor.core.publisher.Mono;

/**
 * Gets a managed identity's token from the machine's metadata service. The SDK keeps the token and
 * asks again before it expires. This one request spares us azure-identity and its native libraries.
 */
final class AzureIdentity implements TokenCredential {
  private static final int MAX_REPLY_BYTES = 64 << 10;

  /** The metadata service gave no token. It may later, as when the machine has just started. */
  static final class NoToken extends IOException {
    private static final long serialVersionUID = 1;

    NoToken(String reason) {
      super(
          "no token for the managed identity (%s). Check that this machine has one, and"
                  .formatted(reason)
              + " azure.managed.identity.client.id.");
    }
  }

  private final OkHttpClient http;
  private final Request request;

  AzureIdentity(Settings settings, OkHttpClient http) {
    HttpUrl service = HttpUrl.parse(settings.get(StorageSettings.AZURE_IDENTITY_ENDPOINT));
    if (service == null) {
      throw new SettingsException("azure.managed.identity.endpoint: expected an http or https URL");
    }
    HttpUrl.Builder url =
        service
            .newBuilder()
            .addPathSegments("metadata/identity/oauth2/token")
            .addQueryParameter("api-version", "2018-02-01")
            .addQueryParameter("resource", "https://storage.azure.com/");
    settings
        .find(StorageSettings.AZURE_IDENTITY_CLIENT)
        .ifPresent(id -> url.addQueryParameter("client_id", id));
    this.request = new Request.Builder().url(url.build()).header("Metadata", "true").build();
    this.http = http.newBuilder().proxy(Proxy.NO_PROXY).build();
  }

  @Override
  public Mono<AccessToken> getToken(TokenRequestContext context) {
    return Mono.fromCallable(this::fetch);
  }

  private AccessToken fetch() throws NoToken {
    JsonNode reply;
    int status;
    try (Response response = http.newCall(request).execute()) {
      status = response.code();
      reply = new ObjectMapper().readTree(response.peekBody(MAX_REPLY_BYTES).bytes());
    } catch (IOException e) {
      // A parser's complaint could quote the token.
      throw new NoToken(e instanceof JacksonException ? "the reply is not JSON" : e.toString());
    }
    String token = reply.path("access_token").asText();
    if (!token.matches("[!-~]+")) {
      throw new NoToken("HTTP " + status + " " + reply.path("error").asText());
    }
    Instant expiry = Instant.ofEpochSecond(reply.path("expires_on").asLong());
    return new AccessToken(token, expiry.atOffset(ZoneOffset.UTC));
  }
}
