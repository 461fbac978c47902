package io.voltlake.sink.daemon;

import io.voltlake.sink.admin.AdminSettings;
import io.voltlake.sink.catalog.CatalogSettings;
import io.voltlake.sink.config.Setting;
import io.voltlake.sink.files.ImportSettings;
import io.voltlake.sink.kafka.KafkaSettings;
import io.voltlake.sink.lake.AllowedLocations;
import io.voltlake.sink.lake.LakeSettings;
import io.voltlake.sink.maintenance.MaintenanceSettings;
import io.voltlake.sink.mirror.MirrorSettings;
import io.voltlake.sink.server.ServerSettings;
import io.voltlake.sink.storage.StorageSettings;
import io.voltlake.sink.text.TextSettings;
import io.voltlake.sink.volt.VoltSettings;
import java.util.List;
import java.util.stream.Stream;

/** Every setting there is. */
public final class AllSettings {
  public static final List<Setting<?>> ALL =
      Stream.of(
              StorageSettings.ALL,
              LakeSettings.ALL,
              List.<Setting<?>>of(AllowedLocations.SETTING),
              MaintenanceSettings.ALL,
              ServerSettings.ALL,
              TextSettings.ALL,
              ImportSettings.ALL,
              KafkaSettings.ALL,
              CatalogSettings.ALL,
              MirrorSettings.ALL,
              VoltSettings.ALL,
              AdminSettings.ALL)
          .flatMap(List::stream)
          .toList();

  private AllSettings() {}
}
