package io.voltlake.sink.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.parquet.JsonRecordReader;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads any one file of a log, whether or not a version still needs it. */
public final class LogScan {
  private LogScan() {}

  /**
   * Visits each value of a column that a log file holds: its bounds and its partition values.
   *
   * @return false if this kind of file is not known
   */
  public static boolean values(
      ObjectStore store, ObjectStore.Entry file, String column, Consumer<String> visitor)
      throws IOException {
    JsonRecordReader.Visitor inAction =
        action -> {
          JsonNode body = action.has("add") ? action.path("add") : action.path("remove");
          JsonNode statistics = LogFiles.JSON.readTree(body.path("stats").asText(""));
          Stream.of(
                  statistics.path("minValues").path(column),
                  statistics.path("maxValues").path(column),
                  body.path("partitionValues").path(column + "_value"))
              .filter(value -> value.isValueNode() && !value.isNull())
              .forEach(value -> visitor.accept(value.asText()));
          for (String part : DataFile.keyOf(body.path("path").asText()).split("/", -1)) {
            if (part.startsWith(column + "_value=")) {
              visitor.accept(DataFile.keyOf(part.substring(part.indexOf('=') + 1)));
            }
          }
        };
    OptionalLong version = LogFiles.versionOf(file.name());
    String key = LogFiles.DIRECTORY + "/" + file.name();
    if (version.isPresent() && file.name().endsWith(".parquet")) {
      new Checkpoint(version.getAsLong(), List.of(file))
          .read(store, Set.of("add", "remove"), inAction);
    } else if (version.isPresent() && key.equals(LogFiles.entry(version.getAsLong()))) {
      for (JsonNode action :
          LogFiles.actions(store, version.getAsLong(), LogFiles.read(store, version.getAsLong()))) {
        inAction.visit(action);
      }
    } else {
      return key.equals(LogFiles.LAST_CHECKPOINT);
    }
    return true;
  }
}
