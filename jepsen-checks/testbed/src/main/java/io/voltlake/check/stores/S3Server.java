package io.voltlake.check.stores;

import io.minio.MakeBucketArgs;
import io.minio.MinioClient;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A SeaweedFS or a Garage, with a bucket named {@code lake} and one key that may use it. */
public final class S3Server implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final String BUCKET = "lake";
  private static final String REGION = "us-east-1";

  /** Garage takes only keys of this form. */
  private static final String ACCESS_KEY = "GK" + randomHex(12);

  private static final String SECRET_KEY = randomHex(32);

  private final String endpoint;
  private final Child process;

  private S3Server(String name, Path directory, int port, List<String> command) {
    endpoint = "http://127.0.0.1:" + port;
    process = Child.start(name, directory.resolve(name + ".log"), command);
  }

  public static S3Server seaweedFs(Path directory) throws IOException {
    Path weed = Programs.ofThisUser().fromConda("seaweedfs-4.18", "seaweedfs=4.18", "weed");
    Path data = Files.createDirectories(directory.resolve("data"));
    Path keys =
        Files.writeString(
            directory.resolve("s3.json"),
            """
            {"identities": [{"name": "voltlake", "actions": ["Admin", "Read", "Write", "List"],
              "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
            """
                .formatted(ACCESS_KEY, SECRET_KEY));
    int port = Ports.free();
    List<String> command = new ArrayList<>(List.of(weed.toString(), "server", "-dir=" + data));
    command.addAll(List.of("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"));
    command.addAll(
        List.of("-master.volumeSizeLimitMB=64", "-volume.max=100", "-master.peers=none"));
    command.addAll(List.of("-s3", "-s3.config=" + keys, "-s3.port=" + port, "-s3.port.iceberg=0"));
    Stream.of(
            "master.port",
            "volume.port",
            "filer.port",
            "master.port.grpc",
            "volume.port.grpc",
            "filer.port.grpc",
            "s3.port.grpc")
        .forEach(name -> command.add("-" + name + "=" + Ports.free()));
    S3Server server = new S3Server("SeaweedFS", directory, port, command);
    server.process.await("make a bucket", START_LIMIT, server::makesBucket);
    return server;
  }

  public static S3Server garage(Path directory) throws IOException {
    Path garage = Programs.ofThisUser().fromConda("garage-2.2.0", "garage=2.2.0", "garage");
    int port = Ports.free();
    Path config =
        Files.writeString(
            Files.createDirectories(directory).resolve("garage.toml"),
            """
            metadata_dir = "%1$s/meta"
            data_dir = "%1$s/data"
            db_engine = "sqlite"
            replication_factor = 1
            rpc_bind_addr = "127.0.0.1:%2$d"
            rpc_public_addr = "127.0.0.1:%2$d"
            rpc_secret = "%3$s"

            [s3_api]
            s3_region = "%4$s"
            api_bind_addr = "127.0.0.1:%5$d"
            """
                .formatted(directory, Ports.free(), randomHex(32), REGION, port));
    List<String> program = List.of(garage.toString(), "-c", config.toString());
    S3Server server = new S3Server("Garage", directory, port, with(program, "server"));
    server.process.awaitLine("S3 API server listening", START_LIMIT);
    String node = run(directory, with(program, "node id -q")).substring(0, 16);
    for (String step :
        List.of(
            "layout assign -z here -c 1G " + node,
            "layout apply --version 1",
            "bucket create " + BUCKET,
            "key import --yes " + ACCESS_KEY + " " + SECRET_KEY,
            "bucket allow --read --write --key " + ACCESS_KEY + " " + BUCKET)) {
      run(directory, with(program, step));
    }
    return server;
  }

  /** The location {@code s3://lake/PREFIX}. */
  public String uri(String prefix) {
    return "s3://" + BUCKET + "/" + prefix;
  }

  /** The settings, other than {@code lake.uri}, that lead a daemon here. */
  public Map<String, String> settings() {
    return Map.of(
        "s3.endpoint",
        endpoint,
        "s3.region",
        REGION,
        "s3.access.key",
        ACCESS_KEY,
        "s3.secret.key",
        SECRET_KEY);
  }

  @Override
  public void close() {
    process.kill();
  }

  @SuppressWarnings("try") // The client declares that closing may throw anything, and it does not.
  private boolean makesBucket() {
    try (MinioClient client =
        MinioClient.builder()
            .endpoint(endpoint)
            .region(REGION)
            .credentials(ACCESS_KEY, SECRET_KEY)
            .build()) {
      client.makeBucket(MakeBucketArgs.builder().bucket(BUCKET).build());
      return true;
    } catch (Exception notYet) {
      return false;
    }
  }

  private static List<String> with(List<String> program, String words) {
    return Stream.concat(program.stream(), Stream.of(words.split(" "))).toList();
  }

  private static String run(Path directory, List<String> command) {
    try (Child child = Child.start("garage", directory.resolve("setup.log"), command)) {
      child.awaitSuccess(START_LIMIT);
      return child.output();
    }
  }

  private static String randomHex(int bytes) {
    return HexFormat.of().formatHex(new SecureRandom().generateSeed(bytes));
  }
}
