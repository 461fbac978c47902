package io.voltlake.spark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Spark, in this JVM. */
final class SparkReader implements SqlReader, AutoCloseable {
  private final SparkSession spark;

  SparkReader(Path directory, SampleLake lake) throws IOException, InterruptedException {
    spark =
        LocalSpark.builder()
            .config("spark.sql.warehouse.dir", directory.resolve("warehouse").toString())
            .config("spark.sql.datetime.java8API.enabled", true)
            .getOrCreate();
    lake.registration("spark").forEach(spark::sql);
  }

  @Override
  public List<Map<String, Object>> query(String sql) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Row found : spark.sql(sql).collectAsList()) {
      Map<String, Object> row = new HashMap<>();
      for (String column : found.schema().fieldNames()) {
        row.put(column, SqlReader.plain(found.getAs(column)));
      }
      rows.add(row);
    }
    return rows;
  }

  @Override
  public void close() {
    spark.stop();
  }
}
