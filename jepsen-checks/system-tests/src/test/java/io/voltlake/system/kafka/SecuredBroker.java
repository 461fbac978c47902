package io.voltlake.system.kafka;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.Ports;
import io.voltlake.check.kafka.KafkaBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** A broker with a second listener that asks for TLS and a password. */
final class SecuredBroker implements AutoCloseable {
  static final String PASSWORD = "correct-horse";
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  final Path directory = newDirectory();
  final KafkaBroker kafka;
  private final String address = "127.0.0.1:" + Ports.free();
  private final Path keys = directory.resolve("keys.p12");

  SecuredBroker() {
    List<String> keytool =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
    keytool.addAll(
        List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=kafka", "-ext", "san=ip:127.0.0.1"));
    keytool.addAll(List.of("-keystore", keys.toString(), "-storepass", PASSWORD));
    Child.start("keytool", directory.resolve("keytool.log"), keytool)
        .awaitSuccess(Duration.ofMinutes(2));
    kafka = KafkaBroker.start(directory.resolve("broker"), "127.0.0.1", this::secure);
  }

  private void secure(Properties broker) {
    broker.merge("listeners", ",SASL_SSL://" + address, (old, added) -> "" + old + added);
    broker.merge(
        "listener.security.protocol.map", ",SASL_SSL:SASL_SSL", (old, added) -> "" + old + added);
    broker.setProperty("ssl.keystore.location", keys.toString());
    broker.setProperty("ssl.keystore.password", PASSWORD);
    broker.setProperty("sasl.enabled.mechanisms", "PLAIN");
    broker.setProperty(
        "listener.name.sasl_ssl.plain.sasl.jaas.config", LOGIN + "user_lake=\"" + PASSWORD + "\";");
  }

  /** The daemon's settings for the second listener. */
  Map<String, String> login(String password) {
    return Map.of(
        "kafka.bootstrap.servers",
        address,
        "kafka.security.protocol",
        "SASL_SSL",
        "kafka.ssl.truststore.location",
        keys.toString(),
        "kafka.ssl.truststore.password",
        PASSWORD,
        "kafka.sasl.mechanism",
        "PLAIN",
        "kafka.sasl.jaas.config",
        LOGIN + "username=\"lake\" password=\"" + password + "\";");
  }

  @Override
  public void close() throws IOException {
    kafka.close();
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  private static Path newDirectory() {
    try {
      return Files.createTempDirectory("voltlake-kafka");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
