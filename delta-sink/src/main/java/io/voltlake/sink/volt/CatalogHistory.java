package io.voltlake.sink.volt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The schemas that VoltDB has been seen to have. VoltDB knows only its present one, but Kafka may
 * still hold rows from before an ALTER, so each is kept in the lake. For one thread at a time.
 */
public final class CatalogHistory {
  /**
   * One schema. It came into force between two times, in microseconds by VoltDB's clock.
   *
   * @param notBefore when the schema before it was last seen
   * @param firstSeen when this one was first seen
   */
  public record Version(long notBefore, long firstSeen, String ddl) {}

  /** The time by VoltDB's clock, and its DDL. */
  public interface Source {
    long clock() throws IOException;

    String ddl() throws IOException;
  }

  private static final String DIRECTORY = "_voltlake/catalog";
  private static final Pattern NAME = Pattern.compile("(\\d{18})-(\\d{18})\\.sql");

  private final ObjectStore store;
  private final Source volt;
  private final NavigableMap<Long, Version> versions = new TreeMap<>();
  private long confirmedThrough;

  public CatalogHistory(ObjectStore lake, Source volt) {
    this.store = lake.at(DIRECTORY);
    this.volt = volt;
  }

  /** Oldest first. */
  public List<Version> versions() {
    return List.copyOf(versions.values());
  }

  /** The time up to which no version is unknown, except any that came and went unseen. */
  public long confirmedThrough() {
    return confirmedThrough;
  }

  /** Asks VoltDB for its schema, and records it if it is new. */
  public void refresh() throws IOException {
    if (versions.isEmpty()) {
      load();
    }
    long before = volt.clock();
    String ddl = volt.ddl();
    if (isNew(ddl)) {
      load(); // Another process may have recorded it, with an earlier time.
    }
    if (isNew(ddl)) {
      Version version = new Version(confirmedThrough, volt.clock(), ddl);
      String name =
          String.format(Locale.ROOT, "%018d-%018d.sql", version.firstSeen(), version.notBefore());
      store.putIfAbsent(name, ddl.getBytes(UTF_8));
      versions.put(version.firstSeen(), version);
    }
    confirmedThrough = Math.max(confirmedThrough, before);
  }

  private boolean isNew(String ddl) {
    return versions.isEmpty() || !versions.lastEntry().getValue().ddl().equals(ddl);
  }

  private void load() throws IOException {
    List<String> names = new ArrayList<>();
    store.list("", "", entry -> names.add(entry.name()));
    for (String name : names) {
      Matcher times = NAME.matcher(name);
      if (times.matches() && !versions.containsKey(Long.parseLong(times.group(1)))) {
        long firstSeen = Long.parseLong(times.group(1));
        String ddl = new String(store.read(name).orElse(new byte[0]), UTF_8);
        versions.put(firstSeen, new Version(Long.parseLong(times.group(2)), firstSeen, ddl));
        confirmedThrough = Math.max(confirmedThrough, firstSeen);
      }
    }
  }
}
