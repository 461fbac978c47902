package io.voltlake.sink.files;

import java.io.PrintWriter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A bar that is redrawn on a terminal, and elsewhere logged every few seconds. */
public final class Progress {
  private static final Logger LOG = LoggerFactory.getLogger(Progress.class);
  private static final int WIDTH = 30;

  private final @Nullable PrintWriter terminal;
  private final long intervalNanos;
  private long shownAt;
  private long files;
  private long bytes;
  private long filesDone;
  private long bytesDone;

  public Progress(@Nullable PrintWriter terminal) {
    this.terminal = terminal;
    this.intervalNanos = Duration.ofMillis(terminal == null ? 5000 : 100).toNanos();
  }

  void found(long size) {
    shownAt = files == 0 ? System.nanoTime() : shownAt;
    files++;
    bytes += size;
    showIfDue();
  }

  void loaded(long size) {
    filesDone++;
    bytesDone += size;
    showIfDue();
  }

  void endScan() {
    if (files > 0) {
      show("\n");
    }
    files = 0;
    bytes = 0;
    filesDone = 0;
    bytesDone = 0;
  }

  private void showIfDue() {
    if (System.nanoTime() - shownAt >= intervalNanos) {
      show("\r");
    }
  }

  private void show(String end) {
    shownAt = System.nanoTime();
    int percent = (int) (100.0 * bytesDone / bytes);
    int filled = percent * WIDTH / 100;
    String bar =
        "[%s%s] %3d%%  %,d of %,d files, %,.1f MB"
            .formatted(
                "#".repeat(filled),
                "-".repeat(WIDTH - filled),
                percent,
                filesDone,
                files,
                bytesDone / 1e6);
    if (terminal == null) {
      LOG.info("{}", bar);
    } else {
      terminal.print(bar + end);
      terminal.flush();
    }
  }
}
