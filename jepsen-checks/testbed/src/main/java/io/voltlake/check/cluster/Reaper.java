package io.voltlake.check.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Ends every child when this JVM ends. A shutdown hook covers exit, Ctrl-C and SIGTERM. For kill -9
 * a small shell is told which children are alive, and kills them when its input closes.
 */
final class Reaper {
  private static final String WATCHDOG =
      "trap '' INT TERM HUP; while read -r line; do alive=$line; done;"
          + " [ -z \"$alive\" ] || kill -9 $alive";

  private static final Set<Process> ALIVE = new LinkedHashSet<>();
  private static @Nullable Process watchdog;
  private static boolean closing;

  private Reaper() {}

  @SuppressWarnings("FutureReturnValueIgnored") // forget() does not throw.
  static synchronized Process start(ProcessBuilder builder) throws IOException {
    if (closing) {
      throw new IOException("shutting down");
    }
    if (watchdog == null) {
      Runtime.getRuntime().addShutdownHook(new Thread(Reaper::killAll, "reaper"));
      watchdog =
          new ProcessBuilder("sh", "-c", WATCHDOG)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
    }
    Process process = builder.start();
    ALIVE.add(process);
    tellWatchdog();
    process.toHandle().onExit().thenRun(() -> forget(process));
    return process;
  }

  static synchronized boolean isClosing() {
    return closing;
  }

  /** Kills the process and whatever it started, and waits until it is gone. */
  static void kill(Process process) {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
      process.onExit().join();
    }
    forget(process);
  }

  private static synchronized void forget(Process process) {
    if (ALIVE.remove(process)) {
      tellWatchdog();
    }
  }

  private static void tellWatchdog() {
    String pids = ALIVE.stream().map(p -> Long.toString(p.pid())).collect(Collectors.joining(" "));
    try {
      OutputStream input = requireNonNull(watchdog).getOutputStream();
      input.write((pids + "\n").getBytes(UTF_8));
      input.flush();
    } catch (IOException e) {
      LoggerFactory.getLogger(Reaper.class).debug("the watchdog is gone; the hook remains", e);
    }
  }

  private static void killAll() {
    List<Process> children;
    synchronized (Reaper.class) {
      closing = true;
      children = List.copyOf(ALIVE);
    }
    children.forEach(Reaper::kill);
  }
}
