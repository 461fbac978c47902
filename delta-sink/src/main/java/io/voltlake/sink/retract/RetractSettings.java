package io.voltlake.sink.retract;

import io.voltlake.sink.config.Setting;
import java.util.List;

/** How retract logs in to a VoltDB that has security turned on. */
public final class RetractSettings {
  public static final Setting<String> VOLT_USER =
      Setting.text("volt.user", "The VoltDB user as whom retract --volt reads statistics.");
  public static final Setting<String> VOLT_PASSWORD =
      Setting.text("volt.password", "That user's password.").asSecret();

  public static final List<Setting<?>> ALL = List.of(VOLT_USER, VOLT_PASSWORD);

  private RetractSettings() {}
}
