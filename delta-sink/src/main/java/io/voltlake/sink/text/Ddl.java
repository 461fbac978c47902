package io.voltlake.sink.text;

import io.voltlake.sink.ddl.DdlParser;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The streams and tables that one script leaves behind, as {@link DdlParser} reads it. */
public final class Ddl {
  private final List<Relation> relations;

  Ddl(DdlParser parser) {
    relations = parser.definitions().stream().map(Relation::of).toList();
  }

  public static Ddl read(Path file) {
    return new Ddl(new DdlParser().run(file));
  }

  public static Ddl parse(String script) {
    return new Ddl(new DdlParser().run(script));
  }

  public Optional<Relation> find(String name) {
    return relations.stream().filter(found -> found.name().equalsIgnoreCase(name)).findFirst();
  }

  /** In the order of their names. */
  public List<Relation> relations() {
    return relations;
  }
}
