package io.voltlake.sink.admin;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.voltlake.sink.cut.Cut;
import java.util.Optional;

/** The newest cut as JSON, the same for {@code /status} and for {@code voltlake status}. */
public final class CutJson {
  private CutJson() {}

  /** Sets {@code completeThrough} and {@code cut}, which are null before the first cut. */
  public static void addTo(ObjectNode report, Optional<Cut> newest) {
    report.put("completeThrough", newest.map(cut -> cut.completeThrough().toString()).orElse(null));
    report.set("cut", newest.map(CutJson::of).orElse(null));
  }

  private static ObjectNode of(Cut cut) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("number", cut.number())
        .put("whole", cut.whole())
        .put("missingRows", cut.missingRows())
        .put("rolledBackRows", cut.rolledBackRows())
        .put("databaseStarted", cut.databaseStarted().toString());
  }
}
