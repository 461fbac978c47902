package io.voltlake.check.audit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.table.TableLocation;
import java.io.CharConversionException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What the audit needs of one commit.
 *
 * @param relayed whether it records a position in Kafka or in files
 */
record LogEntry(
    String engine, OptionalLong epoch, boolean changesData, boolean relayed, boolean damaged) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Empty if log clean-up has removed it. */
  static Optional<LogEntry> read(TableLocation table, String path) throws IOException {
    String engine = "";
    OptionalLong epoch = OptionalLong.empty();
    boolean changesData = false;
    boolean relayed = false;
    boolean damaged = true;
    try (InputStream file = table.open(path);
        MappingIterator<JsonNode> actions = JSON.readerFor(JsonNode.class).readValues(file)) {
      while (actions.hasNextValue()) {
        JsonNode action = actions.nextValue();
        damaged = false;
        engine = action.path("commitInfo").path("engineInfo").asText(engine);
        JsonNode dataFile = action.has("add") ? action.path("add") : action.path("remove");
        changesData |= dataFile.path("dataChange").asBoolean();
        String slot = action.path("txn").path("appId").asText();
        relayed |= slot.startsWith("voltlake.progress.");
        if (slot.equals("voltlake.epoch")) {
          epoch = OptionalLong.of(action.path("txn").path("version").asLong());
        }
      }
    } catch (FileNotFoundException cleanedUp) {
      return Optional.empty();
    } catch (JsonProcessingException | CharConversionException e) {
      damaged = true;
    }
    return Optional.of(new LogEntry(engine, epoch, changesData, relayed, damaged));
  }
}
