package io.voltlake.sink.mirror;

import io.voltlake.sink.catalog.CatalogSettings;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.cut.Cut;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.text.Ddl;
import io.voltlake.sink.text.Relation;
import io.voltlake.sink.text.SchemaHistory;
import io.voltlake.sink.volt.VoltCatalog;
import io.voltlake.sink.volt.VoltDatabase;
import io.voltlake.sink.volt.VoltSettings;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the mirrors of one process read: VoltDB if it is set, the tables' keys, and the cuts. */
public final class MirrorSources implements Closeable {
  private static final Duration REREAD_DDL = Duration.ofSeconds(5);

  private final Settings settings;
  private final Optional<VoltDatabase> volt;
  private @Nullable VoltCatalog parsedFrom;
  private Optional<Ddl> parsed = Optional.empty();
  private @Nullable SchemaHistory scripts;
  private Instant nextRead = Instant.MIN;

  public MirrorSources(Settings settings) {
    this.settings = settings;
    this.volt =
        VoltSettings.isConnected(settings)
            ? Optional.of(new VoltDatabase(settings))
            : Optional.empty();
  }

  /** {@code cuts} and {@code ownCuts} are as for {@link PublishedCuts}. */
  public Mirror.Environment environment(
      Lake cuts, Optional<Supplier<Optional<Cut>>> ownCuts, Executor merges) {
    return new Mirror.Environment(
        volt.map(VoltReader::new),
        this::declaration,
        new PublishedCuts(cuts, ownCuts, settings.get(VoltSettings.CUT_INTERVAL)),
        merges);
  }

  /**
   * The streams that should have a mirror: those that ask for one by name and, if the setting is on
   * for all, every one of the others that is known to have a key.
   */
  public Set<String> mirrored(Collection<String> others) throws IOException {
    Set<String> streams = new TreeSet<>();
    if (settings.get(MirrorSettings.ENABLED)) {
      streams.addAll(others);
      streams.addAll(settings.streams());
      catalog()
          .ifPresent(
              ddl ->
                  ddl.relations().stream()
                      .filter(Relation::implicitStream)
                      .forEach(table -> streams.add(table.name())));
      for (String stream : List.copyOf(streams)) {
        if (settings.forStream(stream).find(CatalogSettings.VIEW_KEY).isEmpty()
            && declaration(stream).filter(table -> !table.primaryKey().isEmpty()).isEmpty()) {
          streams.remove(stream);
        }
      }
    }
    for (String stream : settings.streams()) {
      if (!settings.forStream(stream).get(MirrorSettings.ENABLED)) {
        streams.remove(stream);
      } else if (settings
          .withPrefix("stream." + stream + ".")
          .containsKey(MirrorSettings.ENABLED.key())) {
        streams.add(stream);
      }
    }
    return streams;
  }

  /** Throws, with the fix, if a stream cannot have a mirror. Returns its key. */
  public List<String> check(String stream) throws IOException {
    return MirroredTable.keyOf(stream, settings.forStream(stream), declaration(stream));
  }

  private synchronized Optional<Relation> declaration(String table) throws IOException {
    Optional<Ddl> live = catalog();
    if (live.isPresent()) {
      return live.get().find(table);
    } else if (scripts == null || Instant.now().isAfter(nextRead)) {
      scripts = SchemaHistory.load(settings);
      nextRead = Instant.now().plus(REREAD_DDL);
    }
    return scripts.latest(table);
  }

  private synchronized Optional<Ddl> catalog() throws IOException {
    if (volt.isPresent()) {
      VoltCatalog now = volt.get().catalog();
      if (!now.equals(parsedFrom)) {
        parsed = now.ddl().map(Ddl::parse);
        parsedFrom = now;
      }
    }
    return parsed;
  }

  @Override
  public void close() {
    volt.ifPresent(VoltDatabase::close);
  }
}
