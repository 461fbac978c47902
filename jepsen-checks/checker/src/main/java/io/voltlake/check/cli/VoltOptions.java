package io.voltlake.check.cli;

import io.voltlake.check.audit.VoltSource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The VoltDB table that an audit compares with. */
final class VoltOptions {
  @Option(
      names = "--volt",
      required = true,
      paramLabel = "HOST:PORT",
      description = "A VoltDB node, or several separated by commas.")
  private String servers;

  @Option(
      names = "--source",
      required = true,
      paramLabel = "TABLE",
      description = "The VoltDB table that the lake should equal.")
  private String table;

  @Option(
      names = "--key",
      split = ",",
      paramLabel = "COLUMN",
      description = "Its primary key. Without one, equal rows are counted.")
  private List<String> key = new ArrayList<>();

  @Option(
      names = "--ignore",
      split = ",",
      paramLabel = "COLUMN",
      description = "Columns not to compare. Hashed ones are compared if VOLTLAKE_HASH_KEY is set.")
  private List<String> ignored = new ArrayList<>();

  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      description = "How long to wait for rows in flight. Default: 30s.")
  private Duration patience = Duration.ofSeconds(30);

  @Option(
      names = "--page-size",
      paramLabel = "ROWS",
      description = "Rows that one query reads. Default: 5000.")
  private int pageRows = 5000;

  @Option(
      names = "--volt-user",
      paramLabel = "NAME",
      description = "Default: VOLTLAKE_VOLT_USER. The password is VOLTLAKE_VOLT_PASSWORD.")
  private String user = System.getenv().getOrDefault("VOLTLAKE_VOLT_USER", "");

  @Option(
      names = "--volt-truststore",
      paramLabel = "FILE",
      description =
          "Use TLS, and trust the certificates in this JKS or PKCS12 file. Its password is VOLTLAKE_VOLT_TLS_TRUSTSTORE_PASSWORD.")
  private @Nullable Path trustStore;

  @Option(
      names = "--show-values",
      description = "Quote the key of each row that differs, or with no key the whole row.")
  private boolean showValues;

  VoltSource source() {
    String trustPassword =
        System.getenv().getOrDefault("VOLTLAKE_VOLT_TLS_TRUSTSTORE_PASSWORD", "");
    String password = System.getenv().getOrDefault("VOLTLAKE_VOLT_PASSWORD", "");
    return new VoltSource(
        servers,
        new VoltSource.Login(user, password),
        table,
        key,
        ignored,
        pageRows,
        patience,
        Optional.ofNullable(trustStore).map(file -> new VoltSource.Tls(file, trustPassword)),
        showValues,
        new VoltSource.HashKey(System.getenv().getOrDefault("VOLTLAKE_HASH_KEY", "")));
  }
}
