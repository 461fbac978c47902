package io.voltlake.sink.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.columns.HashRecord;
import io.voltlake.sink.commit.Gap;
import io.voltlake.sink.commit.Rewind;
import io.voltlake.sink.commit.TableId;
import io.voltlake.sink.lake.TableStatus;
import io.voltlake.sink.mirror.MirrorStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.TreeMap;

/** A table as JSON, the same for the daemon's {@code /status} and for {@code voltlake status}. */
public final class TableJson {
  private TableJson() {}

  public static ObjectNode of(TableStatus table) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("stream", table.stream())
            .put("kind", table.kind().label())
            .put("location", table.location())
            .put("version", table.version())
            .put("epoch", table.epoch())
            .put("rows", table.rows())
            .put("liveFiles", table.liveFiles())
            .put("bytes", table.bytes())
            .put("lastCommit", table.lastCommit().toString())
            .put("newestRow", table.latestExport().map(Instant::toString).orElse(null))
            .put("retractedRows", table.retractedRows())
            .put("erasedRows", table.erasedRows())
            .put("expiredRows", table.expiredRows());
    new HashRecord(table.properties()).clear().forEach(json.putArray("columnsInClear")::add);
    ArrayNode gaps = json.putArray("gaps");
    for (Gap gap : table.gaps()) {
      gaps.addObject()
          .put("partition", gap.partition())
          .put("first", gap.first())
          .put("last", gap.last())
          .put("rows", gap.rows());
    }
    ArrayNode rewinds = json.putArray("rewinds");
    for (Rewind rewind : table.rewinds()) {
      rewinds
          .addObject()
          .put("partition", rewind.partition())
          .put("sequence", rewind.sequence())
          .put("at", timeOf(rewind).toString())
          .put("rows", rewind.rows())
          .put("settled", rewind.settled());
    }
    new TreeMap<>(table.properties()).forEach(json.putObject("properties")::put);
    if (table.kind() == TableId.Kind.MIRROR) {
      json.set("mirror", of(MirrorStatus.of(table)));
    }
    return json;
  }

  static ObjectNode of(MirrorStatus mirror) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("inStep", mirror.inStep())
        .put("cause", mirror.cause().orElse(null))
        .put("asOf", mirror.asOf().map(Instant::toString).orElse(null))
        .put("rowsRead", mirror.rowsRead())
        .put("summary", mirror.describe());
  }

  public static Instant timeOf(Rewind rewind) {
    return Instant.EPOCH.plus(rewind.exportedAt(), ChronoUnit.MICROS);
  }

  public static long unsettledRewinds(TableStatus table) {
    return table.rewinds().stream().filter(rewind -> !rewind.settled()).count();
  }

  static long gapRows(TableStatus table) {
    return table.gaps().stream().mapToLong(Gap::rows).sum();
  }

  static long rewindRows(TableStatus table) {
    return table.rewinds().stream().mapToLong(Rewind::rows).sum();
  }
}
