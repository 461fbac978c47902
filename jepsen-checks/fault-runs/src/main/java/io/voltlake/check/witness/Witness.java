package io.voltlake.check.witness;

import io.voltlake.check.cluster.ExportTarget;
import io.voltlake.check.cluster.Installation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Wraps an export target in the witness: an export client that journals every row and
 * acknowledgement.
 */
public final class Witness {
  static final String DIRECTORY = "witness.directory";
  static final String TARGET_CLASS = "witness.target.class";

  // Named as text, because these classes load only inside the server.
  private static final String CLIENT = "io.voltlake.check.witness.WitnessExportClient";
  private static final String KAFKA_EXPORTER = "org.voltdb.exportclient.kafka.KafkaExportClient";

  private Witness() {}

  /** The same target, with each node's journals kept in the directory, which must exist. */
  public static ExportTarget around(ExportTarget target, Path directory) {
    List<Path> classPath = new ArrayList<>(target.classPath());
    classPath.add(Installation.locationOf(Witness.class));
    return new ExportTarget(target.name(), "custom", CLIENT, target.properties(), classPath)
        .with(DIRECTORY, directory.toAbsolutePath().toString())
        .with(
            TARGET_CLASS, target.type().equals("kafka") ? KAFKA_EXPORTER : target.connectorClass());
  }
}
