package io.voltlake.deploy.kafka;

import java.util.ArrayList;
import io.voltlake.check.cluster.Child;
import java.time.Duration;
import io.voltlake.check.kafka.KafkaBroker;
import java.util.List;
import java.util.Map;
import java.nio.file.Path;
import io.voltlake.check.cluster.Ports;
import java.util.Properties;

import org.assertj.core.util.Files;

/** A broker with a second listener that asks for TLS and a password. */
final class SecuredBroker implements AutoCloseable {
  static final String PASSWORD = "correct-horse";
  private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  final Path directory = Files.newTemporaryFolder().toPath();
  final KafkaBroker kafka;
  private final String address = "127.0.0.1:" + Ports.free();
  private final Path keys = directory.resolve("keys.p12");

  SecuredBroker() {
    List<String> keytool = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
    keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=kafka", "-ext", "san=ip:127.0.0.1"));
    keytool.addAll(List.of("-keystore", keys.toString(), "-storepass", PASSWORD));
    Child.start("keytool", directory.resolve("keytool.log"), keytool).awaitSuccess(Duration.ofMinutes(2));
    kafka = KafkaBroker.start(directory.resolve("broker"), "127.0.0.1", this::secure);
  }

  private void secure(Properties broker) {
    broker.merge("listeners", ",SASL_SSL://" + address, (old, added) -> "" + old + added);
    broker.merge("listener.security.protocol.map", ",SASL_SSL:SASL_SSL", (old, added) -> "" + old + added);
    broker.setProperty("ssl.keystore.location", keys.toString());
    broker.setProperty("ssl.keystore.password", PASSWORD);
    broker.setProperty("sasl.enabled.mechanisms", "PLAIN");
    broker.setProperty("listener.name.sasl_ssl.plain.sasl.jaas.config", LOGIN + "user_lake=\"" + PASSWORD + "\";");
  }

  /** The daemon's settings for the second listener. */
  Map<String, String> login(String password) {
    return Map.of(
        "kafka.bootstrap.servers", address,
        "kafka.security.protocol", "SASL_SSL",
        "kafka.ssl.truststore.location", keys.toString(),
        "kafka.ssl.truststore.password", PASSWORD,
        "kafka.sasl.mechanism", "PLAIN",
        "kafka.sasl.jaas.config", LOGIN + "username=\"lake\" password=\"" + password + "\";");
  }

  @Override
  public void close() {
    kafka.close();
    Files.delete(directory.toFile());
  }
}
