package io.voltlake.check.bench;

import io.voltlake.check.cluster.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a process has used since it started.
 *
 * @param peakMegabytes its highest resident size, or NaN where there is no {@code /proc}
 */
record Usage(double cpuSeconds, double peakMegabytes) {
  private static final Pattern PEAK = Pattern.compile("VmHWM:\\s+(\\d+) kB");
  private static final long SAMPLE_MILLIS = 20;

  /** Of a process that is running. */
  static Usage of(Child process) {
    return sample(process).orElseThrow(() -> new IllegalStateException("the process has ended"));
  }

  /** Follows a process until it ends, which it must do with code 0. */
  static Usage untilExit(Child process) throws InterruptedException {
    Usage last = new Usage(0, Double.NaN);
    while (process.isAlive()) {
      Usage now = sample(process).orElse(last);
      // A process that is ending has already given up its memory.
      last = Double.isNaN(now.peakMegabytes) ? new Usage(now.cpuSeconds, last.peakMegabytes) : now;
      Thread.sleep(SAMPLE_MILLIS);
    }
    process.awaitSuccess(Duration.ofSeconds(10));
    return last;
  }

  /** The CPU time spent since an earlier reading, with the peak so far. */
  Usage since(Usage earlier) {
    return new Usage(cpuSeconds - earlier.cpuSeconds, peakMegabytes);
  }

  private static Optional<Usage> sample(Child process) {
    return ProcessHandle.of(process.pid())
        .flatMap(handle -> handle.info().totalCpuDuration())
        .map(cpu -> new Usage(cpu.toMillis() / 1e3, peakMegabytes(process.pid())));
  }

  private static double peakMegabytes(long pid) {
    try {
      Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + pid + "/status")));
      return peak.find() ? Long.parseLong(peak.group(1)) / 1024.0 : Double.NaN;
    } catch (IOException unavailable) {
      return Double.NaN;
    }
  }
}
