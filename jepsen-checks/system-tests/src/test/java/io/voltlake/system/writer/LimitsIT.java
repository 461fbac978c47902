package io.voltlake.system.writer;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.cluster.Installation;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.LiveFile;
import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.BlockBuilder;
import io.voltlake.connector.row.Column;
import io.voltlake.connector.row.ColumnType;
import io.voltlake.connector.row.ColumnVector;
import io.voltlake.connector.row.Schema;
import io.voltlake.sink.commit.Batch;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.maintenance.Compaction;
import io.voltlake.sink.parquet.FileNames;
import io.voltlake.sink.storage.DiskStore;
import io.voltlake.system.Finished;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Housekeeping through the launcher, in its default heap and on a full disk. */
class LimitsIT {
  private static final long START = 1_767_225_600_000_000L;
  private static final int MEGABYTE = 1 << 20;
  private static final List<Column> NARROW =
      List.of(new Column("amount", ColumnType.INTEGER), new Column("load", ColumnType.VARBINARY));

  @TempDir Path root;

  private Lake open() throws IOException {
    return Lake.guest(
        new Settings(
            Map.of(
                "lake.uri",
                root.toString(),
                "compaction.enabled",
                "false",
                "partition.by",
                "none")));
  }

  private ProcessBuilder voltlake(String... arguments) {
    return Installation.command(
        "voltlake",
        Stream.concat(Stream.of(arguments), Stream.of("--set=lake.uri=" + root)).toList());
  }

  private DeltaTable table() {
    return DeltaTable.open(root.resolve("t"));
  }

  /** Rows of partition 0, a microsecond apart, whose own columns are null. */
  private static Block rows(List<Column> columns, long first, int count, long start) {
    BlockBuilder builder = new BlockBuilder(Schema.ofStream(columns));
    for (long number = first; number < first + count; number++) {
      long[] metadata = {number, start + number, number, 0, 0, 1};
      for (int position = 0; position < builder.schema().size(); position++) {
        if (position < metadata.length) {
          builder.column(position).addLong(metadata[position]);
        } else {
          builder.column(position).addNull();
        }
      }
      builder.endRow();
    }
    return builder.build();
  }

  private static void send(Lake lake, Block block) throws IOException {
    Lake.await(lake.submit(Batch.inOrder("t", block)));
  }

  @Test
  void mergesAThousandColumns() throws IOException {
    int rowsInFile = 7000;
    List<Column> columns =
        IntStream.range(0, 1000).mapToObj(i -> new Column("c" + i, ColumnType.TINYINT)).toList();
    BlockBuilder builder = new BlockBuilder(new Schema(columns));
    for (int row = 0; row < rowsInFile; row++) {
      for (int position = 0; position < columns.size(); position++) {
        builder.column(position).addLong(row == position ? 1 : 0);
      }
      builder.endRow();
    }
    Block values = builder.build();
    try (Lake lake = open()) {
      for (long file = 0; file < 60; file++) {
        Block identities = rows(List.of(), 1 + file * rowsInFile, rowsInFile, START);
        List<ColumnVector> vectors = new ArrayList<>();
        for (Block part : List.of(identities, values)) {
          IntStream.range(0, part.schema().size()).mapToObj(part::column).forEach(vectors::add);
        }
        send(lake, new Block(Schema.ofStream(columns), rowsInFile, vectors));
      }
    }

    Finished.run(voltlake("compact", "t")).success();

    assertThat(table().files()).hasSize(1);
    assertThat(table().longs("c999")).hasSize(420_000).filteredOn(value -> value == 1).hasSize(60);
  }

  /** Leaves rows of a kilobyte each, which another engine has put in one row group. */
  private void optimiseIntoOneRowGroup(int megabytes, int pageBytes) throws IOException {
    int count = megabytes * 1000;
    try (Lake lake = open()) {
      send(lake, rows(NARROW, 1, count, START));
    }
    MessageType schema =
        MessageTypeParser.parseMessageType(
            "message m { optional int64 volt_export_timestamp (TIMESTAMP(MICROS,true)); optional int64 volt_export_sequence_number; optional int64 volt_partition_id; optional int32 amount; optional binary load; }");
    Path file = root.resolve("t/part-0.parquet");
    byte[] load = new byte[MEGABYTE / 1000];
    new Random(1).nextBytes(load);
    try (ParquetWriter<Group> out =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withType(schema)
            .withDictionaryEncoding(false)
            .withRowGroupSize(1L << 30)
            .withPageSize(pageBytes)
            .withPageRowCountLimit(count)
            .build()) {
      for (int number = 1; number <= count; number++) {
        out.write(
            new SimpleGroup(schema)
                .append("volt_export_timestamp", START + number)
                .append("volt_export_sequence_number", (long) number)
                .append("volt_partition_id", 0L)
                .append("amount", number)
                .append("load", Binary.fromConstantByteArray(load)));
      }
    }
    LiveFile replaced = table().files().get(0);
    new RawLog(new DiskStore(root.resolve("t")))
        .append(
            List.of(
                "{\"remove\":{\"path\":\"%s\",\"dataChange\":false}}".formatted(replaced.path()),
                "{\"add\":{\"path\":\"part-0.parquet\",\"partitionValues\":{},\"size\":%d,\"modificationTime\":1,\"dataChange\":false}}"
                    .formatted(Files.size(file))));
  }

  private ProcessBuilder migrate() {
    return voltlake("migrate", "t", "--column=amount", "--type=BIGINT");
  }

  @Test
  void migratesARowGroupThatIsLargerThanTheHeap() throws IOException {
    optimiseIntoOneRowGroup(258, MEGABYTE);

    Finished.run(migrate()).success();

    assertThat(table().files()).allMatch(file -> FileNames.createdMillis(file.path()).isPresent());
    assertThat(table().longs("amount")).hasSize(258_000).startsWith(1L).endsWith(258_000L);
  }

  @Test
  void retractsFromARowGroupThatIsLargerThanTheHeap() throws IOException {
    optimiseIntoOneRowGroup(258, MEGABYTE);
    try (Lake lake = open()) {
      send(lake, rows(NARROW, 257_991, 10, START + 60_000_000));
    }

    Finished.run(voltlake("retract", "t", "--yes")).success();

    assertThat(DeltaTable.open(root.resolve("t_retracted")).count()).isEqualTo(10);
    assertThat(table().count()).isEqualTo(258_000);
  }

  @Test
  void namesAHeapThatIsEnoughForAFileOfHugePages() throws IOException {
    optimiseIntoOneRowGroup(60, 100 * MEGABYTE);

    String error = Finished.run(migrate()).exiting(1).err();
    assertThat(error).contains("part-0.parquet", "JAVA_OPTS=-Xmx");

    ProcessBuilder larger = migrate();
    larger.environment().put("JAVA_OPTS", error.replaceFirst("(?s).*(-Xmx\\d+m).*", "$1"));
    Finished.run(larger).success();
  }

  @Test
  void vacuumFreesADiskThatIsFullOfReplacedFiles() throws IOException {
    try (Lake lake = open()) {
      for (long first = 1; first < 3000; first += 1000) {
        send(lake, rows(NARROW, first, 1000, START));
      }
      new Compaction(lake.table("t"), () -> false).mergeAll();
    }
    ProcessBuilder vacuum = voltlake("vacuum", "--set=retention.files=1s");
    // The lake moves to a small disk that only this command sees, and comes back afterwards.
    String script =
        """
        cp -a "$0" "$0.copy"; mount -t tmpfs -o size=1m disk "$0"; cp -a "$0.copy/." "$0"
        ! cat /dev/zero > "$0/filler"
        until "$@"; do test $((tries += 1)) -lt 5; done
        rm -r "$0.copy"; cp -a "$0" "$0.copy"; umount "$0"; rm -r "$0/t"; mv "$0.copy/t" "$0"; rm -r "$0.copy"
        """;
    vacuum
        .command()
        .addAll(
            0,
            List.of("unshare", "--map-root-user", "--mount", "sh", "-ec", script, root.toString()));

    assertThat(Finished.run(vacuum).success()).contains("deleted 3 files", "run this again");

    assertThat(root.resolve("t").toFile().list((parent, name) -> name.endsWith(".parquet")))
        .hasSize(1);
    assertThat(table().count()).isEqualTo(3000);
  }
}
