package io.voltlake.check.cluster;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One export configuration of a VoltDB deployment. Its name, which DDL gives after {@code EXPORT TO
 * TARGET}, is {@code lake} unless changed by {@link #named}.
 *
 * @param classPath what the server needs to load {@code connectorClass}
 */
public record ExportTarget(
    String name,
    String type,
    String connectorClass,
    Map<String, String> properties,
    List<Path> classPath) {

  /** Voltlake's connector, sending to daemons at {@code host:port[,host:port...]}. */
  public static ExportTarget lake(String sink) {
    return custom("io.voltlake.connector.LakeExportClient", Installation.connectorJar())
        .with("sink", sink);
  }

  /** VoltDB's own Kafka exporter. */
  public static ExportTarget kafka(String bootstrapServers) {
    return builtIn("kafka").with("bootstrap.servers", bootstrapServers).with("acks", "all");
  }

  /** VoltDB's own file exporter, writing CSV. */
  public static ExportTarget file(Path directory, String nonce) {
    return builtIn("file")
        .with("type", "csv")
        .with("nonce", nonce)
        .with("outdir", directory.toAbsolutePath().toString());
  }

  public static ExportTarget custom(String connectorClass, Path... classPath) {
    return new ExportTarget("lake", "custom", connectorClass, Map.of(), List.of(classPath));
  }

  private static ExportTarget builtIn(String type) {
    return new ExportTarget("lake", type, "", Map.of(), List.of());
  }

  public ExportTarget named(String newName) {
    return new ExportTarget(newName, type, connectorClass, properties, classPath);
  }

  public ExportTarget with(String property, String value) {
    Map<String, String> changed = new TreeMap<>(properties);
    changed.put(property, value);
    return new ExportTarget(name, type, connectorClass, changed, classPath);
  }
}
