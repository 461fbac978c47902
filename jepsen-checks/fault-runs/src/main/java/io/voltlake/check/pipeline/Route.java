package io.voltlake.check.pipeline;

/** How rows travel from VoltDB to the daemon. */
public enum Route {
  /** Through Voltlake's connector. */
  DIRECT,
  /** Through VoltDB's own Kafka exporter and a broker. */
  KAFKA
}
