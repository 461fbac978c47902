package io.voltlake.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * What a team would run without mirrors: a MERGE for each round of changes. It writes the changes a
 * second of its fastest round, without deletion vectors and then with them, to a file.
 */
public final class Merge {
  /** The first warms Spark up. */
  private static final int ROUNDS = 3;

  private Merge() {}

  /** The arguments are a directory, the table's rows, a round's changes and the result's file. */
  public static void main(String[] arguments) throws IOException {
    long rows = Long.parseLong(arguments[1]);
    long changes = Long.parseLong(arguments[2]);
    List<String> rates = new ArrayList<>();
    try (SparkSession spark = LocalSpark.builder().getOrCreate()) {
      for (boolean vectors : List.of(false, true)) {
        String table = arguments[0] + "/" + vectors;
        accounts(spark.range(rows).toDF(), 0)
            .write()
            .format("delta")
            .option("delta.enableDeletionVectors", vectors)
            .save(table);
        double fastest = 0;
        for (int round = 1; round <= ROUNDS; round++) {
          fastest = Math.max(fastest, merge(spark, table, rows, changes, round));
        }
        rates.add(Double.toString(fastest));
      }
    }
    Files.write(Path.of(arguments[3]), rates);
  }

  private static double merge(
      SparkSession spark, String table, long rows, long changes, int round) {
    Dataset<Row> ids =
        spark
            .range(changes)
            .selectExpr("cast(rand(%s) * %s AS bigint) AS id".formatted(round, rows))
            .distinct();
    Dataset<Row> changed = accounts(ids, 100 + round).cache();
    long count = changed.count();
    changed.createOrReplaceTempView("changes");
    long started = System.nanoTime();
    spark.sql(
        "MERGE INTO delta.`%s` t USING changes c ON t.id = c.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
            .formatted(table.replace("`", "``")));
    double seconds = (System.nanoTime() - started) / 1e9;
    changed.unpersist();
    return count / seconds;
  }

  private static Dataset<Row> accounts(Dataset<Row> ids, int seed) {
    return ids.selectExpr("id", "cast(rand(%s) * 1000000 AS bigint) AS balance".formatted(seed))
        .selectExpr("id", "balance", "if(balance % 10 = 0, 'frozen', 'open') AS status");
  }
}
