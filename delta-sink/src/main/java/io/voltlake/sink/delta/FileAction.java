package io.voltlake.sink.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.voltlake.sink.commit.DataFile;
import java.util.Optional;

/**
 * What an add or remove action says about a file.
 *
 * @param millis when the file was created or removed; 0 if the action does not say
 */
public record FileAction(String key, boolean removed, long millis) {
  /** Empty for any other kind of action. */
  static Optional<FileAction> of(JsonNode action) {
    boolean removed = !action.has("add");
    JsonNode file = action.path(removed ? "remove" : "add");
    long millis = file.path(removed ? "deletionTimestamp" : "modificationTime").asLong();
    return Optional.ofNullable(file.path("path").textValue())
        .map(path -> new FileAction(DataFile.keyOf(path), removed, millis));
  }

  /** Whether the file is live, or was removed at or after a time. */
  public boolean isInUseSince(long cutoffMillis) {
    return !removed || millis >= cutoffMillis;
  }
}
