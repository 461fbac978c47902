package io.voltlake.spark;

import org.apache.spark.sql.SparkSession;

/** Spark with Delta in this JVM, on all cores, listening on loopback only. */
final class LocalSpark {
  static final int CORES = Runtime.getRuntime().availableProcessors();

  private LocalSpark() {}

  static SparkSession.Builder builder() {
    return SparkSession.builder()
        .master("local[*]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        .config("spark.sql.session.timeZone", "UTC")
        // The defaults, 200 and 50 tasks, suit a cluster and only add overhead on one machine.
        .config("spark.sql.shuffle.partitions", CORES)
        .config("spark.databricks.delta.snapshotPartitions", CORES);
  }
}
