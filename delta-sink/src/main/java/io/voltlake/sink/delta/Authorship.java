package io.voltlake.sink.delta;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * Who wrote a log entry, and whether it changed the rows that readers see.
 *
 * @param downgrade whether it is our downgrade, which does not count as {@code ours}
 */
record Authorship(boolean ours, boolean downgrade, boolean changesData, String description) {
  static Authorship of(long version, List<JsonNode> actions) {
    JsonNode info =
        actions.stream()
            .filter(action -> action.has("commitInfo"))
            .findAny()
            .orElse(actions.get(0))
            .path("commitInfo");
    String engine = info.path("engineInfo").asText("an unnamed engine");
    String user = info.hasNonNull("userName") ? " as " + info.get("userName").asText() : "";
    String description =
        "version %d (%s by %s%s)"
            .formatted(version, info.path("operation").asText("a commit"), engine, user);
    return new Authorship(
        engine.startsWith(EntryWriter.ENGINE),
        engine.startsWith(EntryWriter.DOWNGRADING_ENGINE),
        actions.stream()
            .anyMatch(
                action ->
                    action
                        .path(action.has("add") ? "add" : "remove")
                        .path("dataChange")
                        .asBoolean()),
        description.replaceAll("\\p{Cntrl}", " "));
  }
}
