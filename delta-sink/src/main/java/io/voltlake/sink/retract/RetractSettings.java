package io.voltlake.sink.retract;

import io.voltlake.sink.config.Setting;
import io.voltlake.sink.volt.VoltSettings;
import java.util.List;

/**
 * The former home of the login to VoltDB.
 *
 * @deprecated use {@link VoltSettings}
 */
@Deprecated
public final class RetractSettings {
  public static final Setting<String> VOLT_USER = VoltSettings.USER;
  public static final Setting<String> VOLT_PASSWORD = VoltSettings.PASSWORD;
  public static final List<Setting<?>> ALL = List.of(VOLT_USER, VOLT_PASSWORD);

  private RetractSettings() {}
}
