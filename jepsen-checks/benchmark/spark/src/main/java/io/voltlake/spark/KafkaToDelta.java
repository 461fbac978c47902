package io.voltlake.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.from_csv;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.timestamp_micros;
import static org.apache.spark.sql.functions.to_date;
import static org.apache.spark.sql.functions.unhex;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Loads a topic of VoltDB's CSV messages into a typed, date-partitioned Delta table, then exits.
 * Spark gets every advantage: one micro-batch, no shuffle, and no removal of duplicates.
 */
public final class KafkaToDelta {
  private static final String USAGE =
      "usage: kafka-to-delta SERVERS TOPIC TABLE_DIRECTORY 'id BIGINT, name STRING, ...'";
  private static final String METADATA =
      "volt_transaction_id BIGINT, volt_export_timestamp BIGINT,"
          + " volt_export_sequence_number BIGINT, volt_partition_id BIGINT, volt_site_id BIGINT,"
          + " volt_export_operation TINYINT, ";

  // No timestampFormat: Spark's default parser reads the exporter's form, and is its fastest.
  private static final Map<String, String> CSV = Map.of("nullValue", "NULL", "escape", "\"");

  private KafkaToDelta() {}

  public static void main(String[] args) throws StreamingQueryException, TimeoutException {
    if (args.length != 4) {
      System.err.println(USAGE);
      System.exit(2);
    }
    SparkSession spark = LocalSpark.builder().appName("kafka-to-delta").getOrCreate();
    Dataset<Row> messages =
        spark
            .readStream()
            .format("kafka")
            .option("kafka.bootstrap.servers", args[0])
            .option("subscribe", args[1])
            .option("startingOffsets", "earliest")
            .option("minPartitions", LocalSpark.CORES)
            .option("kafka.max.poll.records", 20_000)
            .option("kafka.max.partition.fetch.bytes", 8 << 20)
            .option("kafka.receive.buffer.bytes", 1 << 20)
            .load();
    typed(messages, columns(args[3]))
        .writeStream()
        .format("delta")
        .partitionBy("volt_export_date")
        .option("checkpointLocation", args[2] + "/_checkpoint")
        .trigger(Trigger.AvailableNow())
        .start(args[2])
        .awaitTermination();
    System.out.println("committed");
    spark.stop();
  }

  static StructType columns(String ownColumns) {
    return StructType.fromDDL(METADATA + ownColumns);
  }

  static Dataset<Row> typed(Dataset<Row> messages, StructType columns) {
    StructType asText =
        new StructType(
            Arrays.stream(columns.fields())
                .map(
                    field ->
                        isBinary(field)
                            ? DataTypes.createStructField(field.name(), DataTypes.StringType, true)
                            : field)
                .toArray(StructField[]::new));
    return messages
        .select(from_csv(col("value").cast("string"), lit(asText.toDDL()), CSV).as("row"))
        .select(Arrays.stream(columns.fields()).map(KafkaToDelta::value).toArray(Column[]::new))
        .withColumn("volt_export_timestamp", timestamp_micros(col("volt_export_timestamp")))
        .withColumn("volt_export_date", to_date(col("volt_export_timestamp")));
  }

  private static Column value(StructField field) {
    Column parsed = col("row").getField(field.name());
    return (isBinary(field) ? unhex(parsed) : parsed).as(field.name());
  }

  private static boolean isBinary(StructField field) {
    return field.dataType().equals(DataTypes.BinaryType);
  }
}
