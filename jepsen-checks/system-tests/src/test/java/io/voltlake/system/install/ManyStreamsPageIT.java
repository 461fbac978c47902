package io.voltlake.system.install;

import static io.voltlake.system.Site.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.sink.admin.Admin;
import io.voltlake.sink.admin.Monitor;
import io.voltlake.sink.commit.Refusal;
import io.voltlake.sink.config.Settings;
import io.voltlake.sink.mirror.MirrorStatus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The daemon's own page and server, told of a hundred streams. {@link WatchIT} has real ones. */
class ManyStreamsPageIT {
  @Test
  void troubledStreamsComeFirstAndAnyOtherCanBeFound() throws IOException {
    try (Admin admin = Admin.start(new Settings(Map.of("admin.listen", "127.0.0.1:0")))) {
      Monitor monitor = admin.monitor();
      monitor.becameWriter(1);
      for (int number = 100; number < 200; number++) {
        monitor.committed("s" + number, 10, 0, Duration.ofMillis(20), Optional.empty());
      }
      monitor.failed("s190", Refusal.incompatible("run migrate"));
      monitor.mirror(new MirrorStatus("s180", Optional.of("<b>a gap</b>"), Optional.empty(), 5));
      monitor.mirror(new MirrorStatus("s142", Optional.empty(), Optional.of(Instant.now()), 0));

      try (Browser page = new Browser("http://127.0.0.1:" + admin.address().getPort() + "/")) {
        patiently().until(() -> page.text("#role").equals("writer"));
        assertThat(page.text("#tally"))
            .isEqualTo("100 of 100 streams shown. Needing attention: 2.");
        assertThat(page.streams("section:nth-child(-n+3)")).containsExactly("s190", "s180", "s100");
        assertThat(page.streams("section:not(.folded)")).isEmpty();
        assertThat(page.of("s180", ".mirror-state").getText()).isEqualTo("mirror out of step");

        page.of("s180", ".fold").click();
        assertThat(page.of("s180", ".mirror").getText()).contains("<b>a gap</b>", "5 rows read");

        page.type("#filter", "S142");
        assertThat(page.streams("section:not([hidden])")).containsExactly("s142");
        assertThat(page.of("s142", ".mirror").getText()).contains("in whole transactions");
        assertThat(page.complaints()).isEmpty();
      }
    }
  }
}
