package io.voltlake.sink.volt;

import io.voltlake.connector.wire.SecuritySettings;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import java.util.Map;

/** The certificates that VoltDB's client is to trust. That client reads only JKS files. */
final class Truststore {
  /** It guards nothing, since the file holds only certificates. */
  static final String PASSWORD = "certificates";

  private Truststore() {}

  static KeyStore read(Settings settings) {
    String key = VoltSettings.TRUSTSTORE.key();
    Map<String, String> values =
        Map.of(
            key,
            settings.get(VoltSettings.TRUSTSTORE).toString(),
            VoltSettings.TRUSTSTORE_PASSWORD.key(),
            settings.find(VoltSettings.TRUSTSTORE_PASSWORD).orElse(""));
    try {
      return new SecuritySettings(values).certificates(key);
    } catch (IOException e) {
      throw new SettingsException(String.valueOf(e.getMessage()));
    } catch (GeneralSecurityException e) {
      throw new SettingsException(key + " cannot be used: " + e.getMessage());
    }
  }

  /** Writes the certificates to a temporary JKS file, which the caller deletes. */
  static Path temporaryCopy(Settings settings) throws IOException {
    KeyStore given = read(settings);
    Path file = Files.createTempFile("voltlake-", ".jks");
    try (OutputStream out = Files.newOutputStream(file)) {
      KeyStore copy = KeyStore.getInstance("JKS");
      copy.load(null, null);
      for (String alias : Collections.list(given.aliases())) {
        copy.setCertificateEntry(alias, given.getCertificate(alias));
      }
      copy.store(out, PASSWORD.toCharArray());
      return file;
    } catch (GeneralSecurityException e) {
      Files.delete(file);
      throw new IOException("volt.tls.truststore cannot be used: " + e.getMessage(), e);
    }
  }
}
