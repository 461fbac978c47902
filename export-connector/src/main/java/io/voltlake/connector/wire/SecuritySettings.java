package io.voltlake.connector.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/**
 * Reads the token and TLS files, whose settings have the same names in connector and daemon. Every
 * failure names the setting and never shows a secret.
 */
public final class SecuritySettings {
  public static final String TOKEN = "token";
  public static final String KEYSTORE = "tls.keystore";
  public static final String TRUSTSTORE = "tls.truststore";
  public static final String PASSWORD = ".password";
  public static final String FILE = ".file";

  private static final int MAX_FILE_BYTES = 4 << 20;

  private final Map<String, String> values;

  public SecuritySettings(Map<String, String> values) {
    this.values = new HashMap<>(values);
  }

  public boolean has(String key) {
    return !value(key).isEmpty();
  }

  public Token token() throws IOException {
    return new Token(secret(TOKEN));
  }

  /** TLS with the keystore's identity, if any, trusting the truststore or else the JVM's CAs. */
  public Tls tls() throws IOException {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(has(KEYSTORE) ? identity() : null, has(TRUSTSTORE) ? trust() : null, null);
      return new Tls(context, has(TRUSTSTORE));
    } catch (GeneralSecurityException e) {
      throw new IOException(KEYSTORE + " or " + TRUSTSTORE + " cannot be used: " + e, e);
    }
  }

  private KeyManager[] identity() throws IOException, GeneralSecurityException {
    KeyStore store = keyStore(KEYSTORE, read(KEYSTORE));
    boolean hasKey = false;
    for (String alias : Collections.list(store.aliases())) {
      hasKey |= store.isKeyEntry(alias);
    }
    if (!hasKey) {
      throw problem(KEYSTORE, "holds no private key");
    }
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, secret(KEYSTORE + PASSWORD).toCharArray());
    return keys.getKeyManagers();
  }

  private TrustManager[] trust() throws IOException, GeneralSecurityException {
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(certificates(TRUSTSTORE));
    return trust.getTrustManagers();
  }

  /** The certificates in the PEM, PKCS12 or JKS file that a key names. */
  public KeyStore certificates(String key) throws IOException, GeneralSecurityException {
    byte[] content = read(key);
    KeyStore store;
    if (new String(content, UTF_8).contains("-----BEGIN CERTIFICATE-----")) {
      store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      CertificateFactory x509 = CertificateFactory.getInstance("X.509");
      for (Certificate authority : x509.generateCertificates(new ByteArrayInputStream(content))) {
        store.setCertificateEntry("authority-" + store.size(), authority);
      }
    } else {
      store = keyStore(key, content);
    }
    if (store.size() == 0) {
      throw problem(key, "holds no certificate");
    }
    return store;
  }

  /** The JDK's PKCS12 reader also opens JKS files. */
  private KeyStore keyStore(String key, byte[] content)
      throws IOException, GeneralSecurityException {
    char[] password = secret(key + PASSWORD).toCharArray();
    KeyStore store = KeyStore.getInstance("PKCS12");
    try {
      store.load(new ByteArrayInputStream(content), password);
    } catch (IOException e) {
      throw problem(key, "is not a PKCS12 or JKS file, or " + key + PASSWORD + " is wrong");
    }
    return store;
  }

  /** A secret given directly or in a file, or empty. */
  private String secret(String key) throws IOException {
    if (!has(key + FILE)) {
      return value(key);
    } else if (has(key)) {
      throw new IOException(key + " and " + key + FILE + " are both set; keep one");
    }
    String secret = new String(read(key + FILE), UTF_8).trim();
    if (secret.isEmpty()) {
      throw problem(key + FILE, "is empty");
    }
    return secret;
  }

  private byte[] read(String key) throws IOException {
    try {
      Path file = Paths.get(value(key));
      if (Files.isRegularFile(file)
          && Files.isReadable(file)
          && Files.size(file) <= MAX_FILE_BYTES) {
        return Files.readAllBytes(file);
      }
    } catch (IOException | InvalidPathException e) {
      throw problem(key, "cannot be read: " + e);
    }
    throw problem(key, "is not a readable file of at most 4 MB");
  }

  private String value(String key) {
    return values.getOrDefault(key, "").trim();
  }

  private IOException problem(String key, String what) {
    return new IOException(key + "=" + value(key) + ": " + what);
  }
}
