package io.voltlake.check.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.minio.credentials.Credentials;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3AccessTest {
  private static final String ROLE =
      """
      {"Code": "Success", "AccessKeyId": "role", "SecretAccessKey": "s", "Token": "t",
       "Expiration": "2999-01-01T00:00:00Z"}
      """;

  private final Map<String, String> environment = new HashMap<>();

  @Test
  void prefersTheSourcesOfCredentialsInTheDaemonsOrder(@TempDir Path home) throws IOException {
    HttpServer standIn = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    standIn.createContext(
        "/",
        exchange -> {
          String text = exchange.getRequestURI().getPath().endsWith("/reader") ? ROLE : "reader";
          exchange.sendResponseHeaders(200, text.length());
          exchange.getResponseBody().write(text.getBytes(UTF_8));
          exchange.close();
        });
    standIn.start();
    try {
      environment.put(
          "VOLTLAKE_S3_INSTANCE_ROLE_ENDPOINT",
          "http://127.0.0.1:" + standIn.getAddress().getPort());
      Path profile = home.resolve("credentials");
      Files.writeString(profile, "[default]\naws_access_key_id=profile\naws_secret_access_key=s\n");
      environment.put("AWS_SHARED_CREDENTIALS_FILE", profile.toString());
      assertThat(credentials().accessKey()).isEqualTo("profile");
      environment.putAll(Map.of("AWS_ACCESS_KEY_ID", "aws", "AWS_SECRET_ACCESS_KEY", "s"));
      assertThat(credentials().accessKey()).isEqualTo("aws");
      environment.putAll(Map.of("VOLTLAKE_S3_ACCESS_KEY", "own", "VOLTLAKE_S3_SECRET_KEY", "s"));
      assertThat(credentials().accessKey()).isEqualTo("own");
      environment.put("VOLTLAKE_S3_INSTANCE_ROLE", "true");
      assertThat(credentials())
          .returns("role", Credentials::accessKey)
          .returns("t", Credentials::sessionToken);
    } finally {
      standIn.stop(0);
    }
  }

  @Test
  void namesHalfAPairOfKeys() {
    environment.put("VOLTLAKE_S3_SECRET_KEY", "hunter2");
    assertThatThrownBy(this::credentials)
        .hasMessage("VOLTLAKE_S3_ACCESS_KEY and VOLTLAKE_S3_SECRET_KEY must both be set.");
  }

  private Credentials credentials() {
    return S3Access.from(environment).credentials().fetch();
  }
}
