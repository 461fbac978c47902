package io.voltlake.system.writer;

import static io.voltlake.system.Feed.deliver;
import static io.voltlake.system.Feed.ids;
import static io.voltlake.system.Feed.rows;
import static io.voltlake.system.Site.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.voltlake.check.cluster.DaemonProcess;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.minio.MinioServer;
import io.voltlake.check.stores.AzuriteServer;
import io.voltlake.check.table.TableLocation;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.storage.Stores;
import io.voltlake.system.Finished;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launchers on Azurite, and what Azure costs a lake that is elsewhere. */
class AzureIT {
  private static final String QUICK = "-XX:TieredStopAtLevel=1 ";

  @TempDir Path directory;

  @Test
  void threeWritersTakeTurnsAndStoreEachRowOnce() throws IOException {
    try (AzuriteServer azurite = AzuriteServer.start(directory.resolve("azurite"));
        DaemonProcess a = daemon("a", azurite.uri("a lake"), azurite.environment());
        DaemonProcess b = daemon("b", azurite.uri("a lake"), azurite.environment());
        DaemonProcess c = daemon("c", azurite.uri("a lake"), azurite.environment())) {
      List<DaemonProcess> waiting = new ArrayList<>(List.of(a, b, c));
      waiting.forEach(DaemonProcess::awaitHealthy);
      DaemonProcess first = nextWriter(waiting);
      deliver(first, "ORDERS", rows(1, 5));
      first.process().pause();
      DaemonProcess second = nextWriter(waiting);
      assertThat(deliver(second, "ORDERS", rows(3, 8)).repeats()).isEqualTo(3);
      second.kill();
      DaemonProcess third = nextWriter(waiting);
      first.process().resume();
      patiently().until(() -> !first.isWriter());
      assertThat(deliver(third, "ORDERS", rows(7, 12)).repeats()).isEqualTo(2);

      String table = azurite.uri("a lake/orders");
      azurite.markDirectory("a lake/orders/_delta_log/_staged_commits");
      assertThat(TableLocation.inAzure(table, azurite.environment()).latest().longs("id"))
          .isEqualTo(ids(1, 12));
      assertThat(Files.readString(directory.resolve("a.classes"))).contains("com.azure.");
      assertThat(third.process().output()).doesNotContain(azurite.key(), " ERROR ");
    }
  }

  @Test
  void importsRegistersAndAuditsWithAManagedIdentity() throws IOException {
    List<String> asked = new CopyOnWriteArrayList<>();
    HttpServer metadata = metadataStandIn(asked);
    try (AzuriteServer azurite = AzuriteServer.startWithTls(directory)) {
      Settings withKey =
          new Settings(
              Map.of(
                  "azure.connection.string", azurite.connectionString(azurite.endpoint()),
                  "s3.ca.file", azurite.certificate().toString()));
      try (ObjectStore files = Stores.open(azurite.uri("exports"), withKey)) {
        files.put(
            "day/node-0-ORDERS-20260101000000.csv",
            "1,1767225600000000,1,0,0,1,7\n2,1767225600001000,2,0,0,1,8\n".getBytes(UTF_8));
      }
      azurite.markDirectory("exports/day");
      Path ddl = directory.resolve("schema.sql");
      Files.writeString(ddl, "CREATE STREAM orders EXPORT TO TARGET lake (id BIGINT);");
      Map<String, String> variables = new HashMap<>();
      variables.put("JAVA_OPTS", QUICK + azurite.trustOptions());
      variables.put("VOLTLAKE_LAKE_URI", azurite.uri("prod"));
      variables.put("VOLTLAKE_SCHEMA_DDL", ddl.toString());
      variables.put(
          "VOLTLAKE_AZURE_CONNECTION_STRING", AzuriteServer.addressOf(azurite.endpoint()));
      variables.put("VOLTLAKE_AZURE_MANAGED_IDENTITY_CLIENT_ID", "ours");
      variables.put(
          "VOLTLAKE_AZURE_MANAGED_IDENTITY_ENDPOINT",
          "http://127.0.0.1:" + metadata.getAddress().getPort());
      String table = azurite.uri("prod/orders");

      run(variables, "voltlake", "import", azurite.uri("exports")).exiting(2);
      assertThat(asked).as("requests for a token before opting in").isEmpty();

      variables.put("VOLTLAKE_AZURE_MANAGED_IDENTITY", "true");
      run(variables, "voltlake", "import", azurite.uri("exports")).success();
      assertThat(run(variables, "voltlake", "register", "--engine", "databricks").success())
          .contains("LOCATION '" + table + "'");
      assertThat(run(variables, "voltlake-check", "audit", "--json", "--table", table).success())
          .containsPattern("\"rows\":2\\b");
      assertThat(asked).isNotEmpty().allMatch(query -> query.contains("client_id=ours"));
    } finally {
      metadata.stop(0);
    }
  }

  @Test
  void aLakeOnDiskOrInS3LoadsNoAzureClass() throws IOException {
    try (MinioServer minio = MinioServer.start(directory.resolve("minio"))) {
      Map<String, String> variables = new HashMap<>(minio.environment());
      variables.put("VOLTLAKE_S3_ENDPOINT", minio.endpoint().toString());
      try (DaemonProcess disk = daemon("disk", directory.resolve("lake").toString(), variables);
          DaemonProcess s3 = daemon("s3", minio.uri("prod"), variables)) {
        deliver(disk, "ORDERS", rows(1, 5));
        deliver(s3, "ORDERS", rows(1, 5));
      }
      variables.put("JAVA_OPTS", loggingClasses("checker"));
      run(variables, "voltlake-check", "audit", "--table", minio.uri("prod/orders")).success();
    }
    for (String name : List.of("disk", "s3", "checker")) {
      assertThat(Files.readAllLines(directory.resolve(name + ".classes")))
          .anyMatch(line -> line.contains("io.voltlake."))
          .noneMatch(line -> line.contains(" com.azure.") || line.contains(" reactor."));
    }
  }

  private DaemonProcess daemon(String name, String lake, Map<String, String> variables) {
    return new DaemonProcess(directory.resolve(name + ".log"), lake)
        .set("writer.lease", "3s")
        .environment(variables)
        .environment(Map.of("JAVA_OPTS", loggingClasses(name)))
        .launch();
  }

  private String loggingClasses(String name) {
    return QUICK + "-Xlog:class+load:file=" + directory.resolve(name + ".classes");
  }

  private static DaemonProcess nextWriter(List<DaemonProcess> waiting) {
    DaemonProcess writer =
        patiently()
            .until(
                () -> waiting.stream().filter(DaemonProcess::isWriter).toList(),
                found -> found.size() == 1)
            .get(0);
    waiting.remove(writer);
    return writer;
  }

  private static Finished run(Map<String, String> variables, String launcher, String... arguments) {
    ProcessBuilder command = Installation.command(launcher, List.of(arguments));
    command.environment().putAll(variables);
    return Finished.run(command);
  }

  /** Azurite checks a token's issuer, audience and times, and not its signature. */
  private static HttpServer metadataStandIn(List<String> asked) throws IOException {
    String claims =
        """
        {"iss": "https://sts.windows.net/test/", "aud": "https://storage.azure.com/",
         "iat": 1, "nbf": 1, "exp": 32000000000}
        """;
    String token = base64("{\"alg\":\"HS256\",\"typ\":\"JWT\"}") + "." + base64(claims) + ".c2ln";
    byte[] reply =
        "{\"access_token\": \"%s\", \"expires_on\": \"32000000000\"}"
            .formatted(token)
            .getBytes(UTF_8);
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/metadata/identity/oauth2/token",
        exchange -> {
          asked.add(exchange.getRequestURI().getQuery());
          boolean meant = "true".equals(exchange.getRequestHeaders().getFirst("Metadata"));
          exchange.sendResponseHeaders(meant ? 200 : 400, reply.length);
          exchange.getResponseBody().write(meant ? reply : new byte[reply.length]);
          exchange.close();
        });
    server.start();
    return server;
  }

  private static String base64(String text) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
  }
}
