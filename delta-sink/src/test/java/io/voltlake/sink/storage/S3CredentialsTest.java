package io.voltlake.sink.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.minio.credentials.Credentials;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3CredentialsTest {
  @TempDir Path home;

  @Test
  void prefersSettingsToVariablesAndVariablesToTheProfile() throws IOException {
    writeProfile("[default]\naws_access_key_id=profile\naws_secret_access_key=s\n");
    Map<String, String> variables =
        Map.of(
            "AWS_ACCESS_KEY_ID",
            "variable\n",
            "AWS_SECRET_ACCESS_KEY",
            "s",
            "AWS_SESSION_TOKEN",
            "t");
    assertThat(choose(Map.of(), Map.of()).current().accessKey()).isEqualTo("profile");
    assertThat(choose(Map.of(), variables).current())
        .returns("variable", Credentials::accessKey)
        .returns("t", Credentials::sessionToken);
    assertThat(
            choose(Map.of("s3.access.key", "setting", "s3.secret.key", "s"), variables).current())
        .returns("setting", Credentials::accessKey)
        .returns(null, Credentials::sessionToken);
  }

  @Test
  void followsAProfileAsItRotatesAndOutlastsAHalfWrittenOne() throws IOException {
    writeProfile(
        "# keys\r\n[lake]\r\naws_access_key_id = old \r\naws_secret_access_key = a/b+c=\r\n");
    S3Credentials credentials = choose(Map.of(), Map.of("AWS_PROFILE", "lake"));
    assertThat(credentials.current().secretKey()).isEqualTo("a/b+c=");
    writeProfile("[lake]\naws_access_key_id = new\n");
    assertThat(credentials.current().accessKey()).isEqualTo("old");
    writeProfile("[lake]\naws_access_key_id = new\naws_secret_access_key = s\n");
    assertThat(credentials.current().accessKey()).isEqualTo("new");
  }

  @Test
  void keepsAMalformedTokenOutOfItsMessage() {
    Map<String, String> variables =
        Map.of(
            "AWS_ACCESS_KEY_ID",
            "k",
            "AWS_SECRET_ACCESS_KEY",
            "s",
            "AWS_SESSION_TOKEN",
            "hunter\n2");
    assertThatThrownBy(() -> choose(Map.of(), variables))
        .hasMessageContaining("session token")
        .hasMessageNotContaining("hunter");
  }

  @Test
  void asksForTheInstanceRoleOnlyWhenToldToAndRenewsItWhenItExpires() throws IOException {
    AtomicInteger issued = new AtomicInteger();
    HttpServer standIn = metadataService(issued);
    try {
      String endpoint = "http://127.0.0.1:" + standIn.getAddress().getPort();
      assertThatThrownBy(() -> choose(Map.of("s3.instance.role.endpoint", endpoint), Map.of()))
          .isInstanceOf(SettingsException.class)
          .hasMessageContainingAll("AWS_ACCESS_KEY_ID", "s3.instance.role=true");
      assertThat(issued).hasValue(0);

      S3Credentials role =
          choose(
              Map.of("s3.instance.role.endpoint", endpoint, "s3.instance.role", "true"), Map.of());
      assertThat(role.current().sessionToken()).isEqualTo("token1");
      assertThat(role.current().sessionToken()).isEqualTo("token2");
      assertThat(role.current().sessionToken()).isEqualTo("token2");
    } finally {
      standIn.stop(0);
    }
  }

  /** Its first keys have expired already, and later ones last. */
  private static HttpServer metadataService(AtomicInteger issued) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          String text = "lake-role";
          if (!path.endsWith("/api/token") && !path.endsWith("/security-credentials/")) {
            int number = issued.incrementAndGet();
            text =
                """
                {"Code": "Success", "LastUpdated": "2001-01-01T00:00:00Z", "Type": "AWS-HMAC",
                 "AccessKeyId": "role", "SecretAccessKey": "s", "Token": "token%d",
                 "Expiration": "%d-01-01T00:00:00Z"}
                """
                    .formatted(number, number == 1 ? 2001 : 2999);
          }
          exchange.sendResponseHeaders(200, text.length());
          exchange.getResponseBody().write(text.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    return server;
  }

  private void writeProfile(String text) throws IOException {
    Files.writeString(Files.createDirectories(home.resolve(".aws")).resolve("credentials"), text);
  }

  private S3Credentials choose(Map<String, String> settings, Map<String, String> variables) {
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("HOME", home.toString());
    return S3Credentials.choose(new Settings(settings), environment, new OkHttpClient());
  }
}
