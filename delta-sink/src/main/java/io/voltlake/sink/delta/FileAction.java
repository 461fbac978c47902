package io.voltlake.sink.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.DeletionVector;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an add or remove action says about a file.
 *
 * @param millis when the file was created or removed; 0 if the action does not say
 */
public record FileAction(
    String key, @Nullable DeletionVector vector, boolean removed, long millis) {
  /** Empty for any other kind of action. */
  static Optional<FileAction> of(JsonNode action) {
    boolean removed = !action.has("add");
    JsonNode file = action.path(removed ? "remove" : "add");
    long millis = file.path(removed ? "deletionTimestamp" : "modificationTime").asLong();
    return Optional.ofNullable(file.path("path").textValue())
        .map(path -> new FileAction(DataFile.keyOf(path), vectorOf(file), removed, millis));
  }

  /** The vector in the body of an action. */
  static @Nullable DeletionVector vectorOf(JsonNode file) {
    JsonNode vector = file.path("deletionVector");
    return vector.hasNonNull("storageType")
        ? new DeletionVector(
            vector.path("storageType").asText(),
            vector.path("pathOrInlineDv").asText(),
            vector.path("offset").asInt(),
            vector.path("sizeInBytes").asInt(),
            vector.path("cardinality").asLong())
        : null;
  }

  static void putVector(ObjectNode file, @Nullable DeletionVector vector) {
    if (vector != null) {
      ObjectNode json =
          file.putObject("deletionVector")
              .put("storageType", vector.storageType())
              .put("pathOrInlineDv", vector.pathOrInlineDv())
              .put("sizeInBytes", vector.sizeInBytes())
              .put("cardinality", vector.cardinality());
      if (vector.offset() > 0) {
        json.put("offset", vector.offset());
      }
    }
  }

  /** What Delta tells files apart by: the path, and where the vector is. */
  static String identity(String key, @Nullable DeletionVector vector) {
    return vector == null
        ? key
        : key + "\n" + vector.storageType() + vector.pathOrInlineDv() + "@" + vector.offset();
  }

  String identity() {
    return identity(key, vector);
  }

  /** The keys of the objects that the action needs: the data file, and any file of vectors. */
  public List<String> keys() {
    return Stream.concat(Stream.of(key), vector == null ? Stream.empty() : vector.key().stream())
        .toList();
  }

  /** Whether the file is live, or was removed at or after a time. */
  public boolean isInUseSince(long cutoffMillis) {
    return !removed || millis >= cutoffMillis;
  }
}
