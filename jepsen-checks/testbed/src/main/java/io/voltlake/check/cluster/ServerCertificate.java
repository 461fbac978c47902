package io.voltlake.check.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A self-signed identity for a VoltDB on loopback.
 *
 * @param keystore a JKS file with the key and the certificate. It also serves as a truststore
 * @param pem the certificate alone
 */
public record ServerCertificate(Path keystore, Path pem) {
  public static final String PASSWORD = "keystore-secret";

  public static ServerCertificate issue(Path directory) throws IOException {
    Files.createDirectories(directory);
    ServerCertificate issued =
        new ServerCertificate(directory.resolve("volt.jks"), directory.resolve("volt.pem"));
    issued.keytool(
        "-genkeypair", "-keyalg", "RSA", "-dname", "CN=volt", "-ext", "san=ip:127.0.0.1");
    issued.keytool("-exportcert", "-rfc", "-file", issued.pem().toString());
    return issued;
  }

  private void keytool(String... action) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of(action));
    command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-alias", "volt", "-storetype", "JKS"));
    command.addAll(List.of("-keystore", keystore.toString()));
    command.addAll(List.of("-storepass", PASSWORD, "-keypass", PASSWORD));
    Child.start("keytool", keystore.resolveSibling("keytool.log"), command)
        .awaitSuccess(Duration.ofMinutes(1));
  }
}
