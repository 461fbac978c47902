package io.voltlake.check.blame;

/** Who answers for an anomaly. */
public enum Party {
  /** Everything after VoltDB's export API: the connector or Kafka, the daemon and the store. */
  SINK,
  VOLTDB,
  /** The evidence does not say. */
  UNKNOWN
}
