package io.voltlake.sink.lake;

import static io.voltlake.sink.commit.Refusal.Reason.INCOMPATIBLE;
import static io.voltlake.sink.commit.Rows.START;
import static io.voltlake.sink.commit.Rows.sequence;
import static io.voltlake.sink.lake.TestLake.STREAM;
import static io.voltlake.sink.lake.TestLake.range;
import static io.voltlake.sink.lake.TestLake.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.check.audit.Audit;
import io.voltlake.check.audit.Fault;
import io.voltlake.check.table.TableLocation;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.Protocol;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.commit.TableState;
import io.voltlake.sink.maintenance.Downgrade;
import io.voltlake.sink.maintenance.OpenTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Another engine upgrades a table's protocol. The Spark project does the same with real Spark. */
class DowngradeTest extends OnDisk {
  private static String protocol(int reader, int writer, String feature) {
    String features = writer == 7 ? ",'writerFeatures':['" + feature + "']" : "";
    return "{'protocol':{'minReaderVersion':%d,'minWriterVersion':%d%s}}"
        .formatted(reader, writer, features + (reader == 3 ? ",'readerFeatures':[]" : ""))
        .replace('\'', '"');
  }

  private String downgrade() throws IOException {
    return Downgrade.run(lakes.guest().table(STREAM));
  }

  @ParameterizedTest
  @CsvSource({
    "1, 3, '', delta.constraints.positive",
    "1, 4, '', delta.enableChangeDataFeed",
    "1, 7, rowTracking, delta.rowTracking.materializedRowIdColumnName",
    "3, 7, deletionVectors, delta.enableDeletionVectors"
  })
  void aRunningOwnerGoesOnAndStillKnowsItsRepeats(
      int reader, int writer, String feature, String property) throws IOException {
    Lake owner = lakes.owner(1);
    send(owner, sequence(1, 3, START));
    lakes.setPropertyAsStranger(property, "false");
    lakes.commitAsStranger(protocol(reader, writer, feature));
    assertRefused(
        () -> send(owner, sequence(2, 5, START)),
        INCOMPATIBLE,
        feature,
        "voltlake downgrade orders");

    assertThat(downgrade()).contains("to (1, 2)", "unset " + property).doesNotContain("audit");
    assertThat(lakes.logFile(lakes.table().version(), "checkpoint.parquet")).exists();
    assertThat(downgrade()).isEqualTo("nothing to do");
    assertThat(send(owner, sequence(2, 5, START)).stored()).isEqualTo(2);
    assertThat(lakes.ids()).isEqualTo(range(1, 5));
    assertThat(lakes.table().properties()).doesNotContainKey(property);
  }

  @Test
  void plansAgainWhenAnotherEngineCommitsFirst() throws IOException {
    send(lakes.guest(), sequence(1, 3, START));
    lakes.commitAsStranger(protocol(1, 4, ""));
    Path next = lakes.logFile(lakes.table().version() + 1, "json");
    Lake overtaken =
        lakes.watchedOwner(
            (verb, key) -> {
              if (verb.equals("putIfAbsent") && next.endsWith(key) && !Files.exists(next)) {
                lakes.setPropertyAsStranger("delta.enableChangeDataFeed", "true");
              }
            });

    assertThat(Downgrade.run(overtaken.table(STREAM))).contains("unset delta.enableChangeDataFeed");
  }

  @Test
  void aSecondRunWritesTheCheckpointThatTheFirstCouldNot() throws IOException {
    Lake owner = lakes.owner(1);
    send(owner, sequence(1, 3, START));
    lakes.commitAsStranger(protocol(1, 4, ""));
    Path inTheWay = lakes.logFile(lakes.table().version() + 1, "checkpoint.parquet");
    Files.createDirectories(inTheWay.resolve("child"));
    assertThatThrownBy(this::downgrade).isInstanceOf(IOException.class);
    Files.move(inTheWay, root.resolve("_away"));
    send(owner, sequence(4, 5, START));

    assertThat(downgrade()).isEqualTo("finished an earlier downgrade");
    assertThat(lakes.logFile(lakes.table().version(), "checkpoint.parquet")).isRegularFile();
    assertThat(downgrade()).isEqualTo("nothing to do");
    assertThat(lakes.ids()).isEqualTo(range(1, 5));
  }

  @Test
  void doesNotHideTheRowsThatTheOtherEngineDeleted() throws IOException, InterruptedException {
    Lake lake = lakes.guest();
    send(lake, sequence(1, 3, START));
    DataFile first = List.copyOf(lake.table(STREAM).refresh().files().values()).get(0);
    send(lake, sequence(4, 6, START));
    lakes.commitAsStranger(
        protocol(1, 4, ""),
        "{\"remove\":{\"path\":\"%s\",\"dataChange\":true}}".formatted(first.path()));
    String report = downgrade();

    assertThat(report).contains("version 3 (TEST by Stranger/1) changed", "--accept-before");
    TableLocation table = TableLocation.of(lakes.directory());
    Instant advised = Instant.parse(report.substring(report.lastIndexOf(' ') + 1));
    assertThat(Audit.of(table).faults()).containsExactlyInAnyOrder(Fault.GAP, Fault.FOREIGN_COMMIT);
    assertThat(new Audit(table, advised, line -> {}).alone().faults()).isEmpty();
    assertThat(lakes.guest().status(STREAM).orElseThrow().gaps())
        .containsExactly(new Gap(0, 1, 3, 3));
    Lake halting = lakes.set("foreign.changes", "halt").guest();
    assertRefused(() -> send(halting, sequence(7, 7, START)), INCOMPATIBLE, "halted");
  }

  @Test
  void namesTheStepThatMustComeFirst() throws IOException {
    Lake lake = lakes.guest();
    send(lake, sequence(1, 3, START));
    String path = List.copyOf(lake.table(STREAM).refresh().files().values()).get(0).path();
    lakes.setPropertyAsStranger("delta.columnMapping.mode", "name");
    String unmapped = Files.readString(lakes.logFile(0, "json")).replace("Voltlake/", "Other/");

    Files.writeString(lakes.logFile(3, "json"), protocol(2, 5, ""));
    assertRefused(this::downgrade, INCOMPATIBLE, "'delta.columnMapping.mode' = 'none'");
    Files.writeString(lakes.logFile(4, "json"), unmapped + protocol(3, 7, "v2Checkpoint"));
    assertRefused(this::downgrade, INCOMPATIBLE, "DROP FEATURE v2Checkpoint");
    Files.writeString(
        lakes.logFile(5, "json"),
        protocol(3, 7, "deletionVectors")
            + "\n{'add':{'path':'%s','size':1,'deletionVector':{'storageType':'u','pathOrInlineDv':'00000000000000000000','offset':1,'sizeInBytes':34,'cardinality':1}}}"
                .formatted(path)
                .replace('\'', '"'));
    assertRefused(this::downgrade, INCOMPATIBLE, "APPLY (PURGE)");
    assertThat(lakes.logFile(6, "json")).doesNotExist();
  }

  @Test
  void leavesTheTableOfAnotherSourceAlone() throws IOException {
    send(lakes.guest(), sequence(1, 3, START));
    lakes.commitAsStranger(protocol(1, 4, ""));
    lakes.set("source", "other");

    assertRefused(this::downgrade, INCOMPATIBLE, "bound to source");
  }

  @Test
  void aMirrorIsRefusedForAnyFurtherFeatureAndKeepsItsVectors() throws IOException {
    OpenTable mirror = lakes.guest().table(STREAM + "$mirror");
    mirror.withCommitter(
        committer -> {
          committer.create(DowngradeTest::withVectors, Map.of());
          return committer.state();
        });
    Path entry = root.resolve("orders_mirror/_delta_log/%020d.json".formatted(1));
    Files.writeString(entry, protocol(3, 7, "deletionVectors','appendOnly','rowTracking"));
    assertRefused(
        mirror::refresh, INCOMPATIBLE, "(3, 7) with rowTracking,", "voltlake downgrade orders");

    Downgrade.run(mirror);
    TableState state = mirror.refresh();
    assertThat(state.features()).containsExactly(Protocol.VECTORS);
    assertThat(state.definition().properties()).containsEntry(Protocol.VECTORS_ENABLED, "true");
  }

  private static TableDefinition withVectors(TableDefinition table) {
    Map<String, String> properties = new HashMap<>(table.properties());
    properties.put(Protocol.VECTORS_ENABLED, "true");
    return new TableDefinition(table.schema(), table.partitionColumns(), List.of(), properties);
  }
}
