package io.voltlake.check.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.delta.kernel.utils.FileStatus;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.check.table.TableLocation;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;

/**
 * Follows a table's row count for the timeline. It reads only the log entries that are new, since
 * opening the table every few seconds would take more CPU than the daemon does.
 */
final class RowCounter {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String LOG_FOLDER = "_delta_log";

  private final TableLocation table;
  private long nextVersion;
  private long rows;

  RowCounter(TableLocation table) {
    this.table = table;
  }

  long rows() {
    try {
      for (FileStatus file : table.list(LOG_FOLDER, nextEntry())) {
        if (file.getPath().endsWith("/" + nextEntry())) {
          rows += rowsAdded();
          nextVersion++;
        } else if (file.getPath().matches(".*/\\d{20}\\.json")) {
          // Log clean-up has overtaken this reader.
          return recount();
        }
      }
      return rows;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private long rowsAdded() throws IOException {
    long added = 0;
    try (InputStream entry = table.open(LOG_FOLDER + "/" + nextEntry())) {
      for (JsonNode action : JSON.readerFor(JsonNode.class).<JsonNode>readValues(entry).readAll()) {
        JsonNode add = action.path("add");
        if (add.path("dataChange").asBoolean()) {
          added += JSON.readTree(add.path("stats").asText()).path("numRecords").asLong();
        }
      }
    }
    return added;
  }

  private long recount() {
    DeltaTable latest = table.latest();
    rows = latest.files().stream().mapToLong(file -> file.rows().orElse(0L)).sum();
    nextVersion = latest.version() + 1;
    return rows;
  }

  private String nextEntry() {
    return String.format(Locale.ROOT, "%020d.json", nextVersion);
  }
}
