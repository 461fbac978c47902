package io.voltlake.system.direct;

import io.voltlake.check.cluster.Child;
import io.voltlake.system.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Self-signed identities for 127.0.0.1: NAME.p12 holds the key, and NAME.pem the certificate. */
record Certificates(Path directory) {
  static final String PASSWORD = "keystore-secret";

  Certificates issue(String name) throws IOException, GeneralSecurityException {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    List<String> command =
        List.of(
            keytool,
            "-J-XX:TieredStopAtLevel=1",
            "-genkeypair",
            "-keyalg",
            "EC",
            "-alias",
            name,
            "-dname",
            "CN=" + name,
            "-ext",
            "san=ip:127.0.0.1",
            "-keystore",
            keystore(name),
            "-storepass",
            PASSWORD);
    Child.start("keytool", directory.resolve("keytool.log"), command).awaitSuccess(Site.PATIENCE);
    KeyStore store = KeyStore.getInstance(Path.of(keystore(name)).toFile(), PASSWORD.toCharArray());
    String encoded =
        Base64.getMimeEncoder().encodeToString(store.getCertificate(name).getEncoded());
    Files.writeString(
        Path.of(pem(name)),
        "-----BEGIN CERTIFICATE-----\n" + encoded + "\n-----END CERTIFICATE-----\n");
    return this;
  }

  String keystore(String name) {
    return directory.resolve(name + ".p12").toString();
  }

  String pem(String name) {
    return directory.resolve(name + ".pem").toString();
  }

  /**
   * The settings, the same at both ends, with which one party shows its key and trusts another's.
   */
  Map<String, String> settings(String own, String trusted) {
    return Map.of(
        "tls.keystore",
        keystore(own),
        "tls.keystore.password",
        PASSWORD,
        "tls.truststore",
        pem(trusted));
  }
}
