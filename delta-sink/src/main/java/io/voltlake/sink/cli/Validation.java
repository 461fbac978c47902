package io.voltlake.sink.cli;

import io.voltlake.sink.columns.ColumnLists;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.config.Loaded;
import io.voltlake.sink.config.Setting;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import io.voltlake.sink.cut.Source;
import io.voltlake.sink.daemon.AllSettings;
import io.voltlake.sink.kafka.KafkaRoute;
import io.voltlake.sink.lake.AllowedLocations;
import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.lake.LakeSettings;
import io.voltlake.sink.mirror.MirrorSources;
import io.voltlake.sink.server.ServerSettings;
import io.voltlake.sink.storage.StorageSettings;
import io.voltlake.sink.storage.Stores;
import io.voltlake.sink.text.SchemaHistory;
import io.voltlake.sink.volt.VoltConnection;
import io.voltlake.sink.volt.VoltDatabase;
import io.voltlake.sink.volt.VoltSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** The checks of {@code validate}. One failure does not stop the rest, so all are reported. */
final class Validation {
  private interface Check {
    void run() throws IOException;
  }

  private final Settings settings;
  private final Set<String> rejected;
  private final Set<String> problems;
  private final List<String> passed = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private boolean unreachable;

  Validation(Loaded loaded) {
    settings = withPlaceholderSecrets(loaded);
    rejected = loaded.rejected();
    problems = new LinkedHashSet<>(loaded.problems());
  }

  /** Checks the settings against each other and reads the files that they name. */
  void checkOffline() {
    if (!rejected.contains(StorageSettings.LAKE_URI.key())) {
      attempt(() -> settings.get(StorageSettings.LAKE_URI));
    }
    for (String location : AllowedLocations.locations(settings).values()) {
      attempt(() -> Stores.open(location, withPlaceholderKeys()).close());
    }
    attempt(() -> LakeSettings.check(settings));
    attempt(() -> ServerSettings.check(settings));
    attempt(() -> ColumnLists.check(settings, SchemaHistory.load(settings).relations()));
    attempt(() -> KafkaRoute.check(settings));
    attempt(() -> VoltSettings.check(settings));
    if (problems.isEmpty() && !VoltSettings.isConnected(settings)) {
      attempt(this::checkMirrors);
    }
  }

  /** Connects to each server, unless the settings are wrong: they might name someone else's. */
  void checkOnline() {
    if (!problems.isEmpty()) {
      return;
    }
    for (String location : new LinkedHashSet<>(AllowedLocations.locations(settings).values())) {
      attempt(
          () -> {
            Stores.openForWriting(location, settings).close();
            passed.add(location + " can be written, and honours put-if-absent");
          });
    }
    if (problems.isEmpty()) {
      attempt(
          () -> {
            try (Lake lake = Lake.reading(settings)) {
              warnings.addAll(lake.occupiedPlaces());
              warnings.addAll(ColumnValidation.check(settings, lake));
            }
          });
    }
    if (KafkaRoute.isOn(settings)) {
      attempt(
          () -> {
            List<String> topics = KafkaRoute.topics(settings);
            passed.add("Kafka answers; topics to read: " + topics);
            problems.addAll(KafkaRoute.problems(settings, topics));
          });
    }
    if (VoltSettings.isConnected(settings)) {
      attempt(this::checkVoltDb);
      attempt(this::checkMirrors);
    }
  }

  /** The fence needs the same permission as the barrier, and has no effect on the database. */
  private void checkVoltDb() throws IOException {
    try (VoltDatabase volt = new VoltDatabase(settings)) {
      passed.add(
          "VoltDB answers; it exports: "
              + volt.statistics().flushed().keySet().stream()
                  .map(Source::stream)
                  .distinct()
                  .toList());
      if (VoltSettings.takesCuts(settings)) {
        long flush = volt.layout().flushInterval().toMillis();
        try {
          volt.fence();
        } catch (VoltConnection.Refused refused) {
          throw new IOException(
              refused.getMessage() + " Cuts need it; cut.interval=0s turns them off.", refused);
        }
        passed.add("VoltDB allows cuts; its export flush interval is " + flush + " ms");
      }
    }
  }

  private void checkMirrors() throws IOException {
    try (MirrorSources sources = new MirrorSources(settings)) {
      for (String stream : sources.mirrored(List.of())) {
        try {
          passed.add(
              "%s can be mirrored, by %s"
                  .formatted(stream, String.join(", ", sources.check(stream))));
        } catch (Refusal refusal) {
          problems.add(String.valueOf(refusal.getMessage()));
        }
      }
    }
  }

  List<String> problems() {
    return List.copyOf(problems);
  }

  List<String> warnings() {
    return warnings;
  }

  List<String> passed() {
    return passed;
  }

  /** Whether a server failed, as opposed to a setting being wrong. */
  boolean unreachable() {
    return unreachable;
  }

  private void attempt(Check check) {
    try {
      check.run();
    } catch (SettingsException e) {
      problems.addAll(e.problems());
    } catch (IOException e) {
      unreachable = problems.isEmpty() || unreachable;
      problems.add(Failures.describe(e));
    }
  }

  /** Opening a store looks for its keys, which an offline check must neither need nor fetch. */
  private Settings withPlaceholderKeys() {
    Map<String, String> values = new HashMap<>(settings.withPrefix(""));
    values.put(StorageSettings.INSTANCE_ROLE.key(), "false");
    values.put(StorageSettings.ACCESS_KEY.key(), "unused");
    values.put(StorageSettings.SECRET_KEY.key(), "unused");
    return new Settings(values);
  }

  /** Fills in secrets that are set but cannot be read here, so that none is reported as missing. */
  private static Settings withPlaceholderSecrets(Loaded loaded) {
    Map<String, String> values = new HashMap<>(loaded.settings().withPrefix(""));
    for (Setting<?> setting : AllSettings.ALL) {
      if (setting.secret() && loaded.rejected().contains(setting.key())) {
        values.put(setting.key(), UUID.randomUUID().toString());
      }
    }
    return new Settings(values);
  }
}
