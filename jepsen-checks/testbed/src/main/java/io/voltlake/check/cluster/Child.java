package io.voltlake.check.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** A child process whose output is appended to a log file. It never outlives this JVM. */
public final class Child implements AutoCloseable {
  private static final Duration STOP_LIMIT = Duration.ofSeconds(90);
  private static final int TAIL_LINES = 15;

  private final String name;
  private final Process process;
  private final Path log;
  private final long logStart;

  private Child(String name, Process process, Path log, long logStart) {
    this.name = name;
    this.process = process;
    this.log = log;
    this.logStart = logStart;
  }

  public static Child start(String name, Path log, List<String> command) {
    return start(name, log, new ProcessBuilder(command));
  }

  /** Both outputs go to the log, unless the builder already redirects them. */
  public static Child start(String name, Path log, ProcessBuilder builder) {
    try {
      Files.createDirectories(log.toAbsolutePath().getParent());
      long logStart = log.toFile().length();
      ProcessBuilder.Redirect toLog = ProcessBuilder.Redirect.appendTo(log.toFile());
      if (builder.redirectOutput().equals(ProcessBuilder.Redirect.PIPE)) {
        builder.redirectOutput(toLog);
      }
      if (builder.redirectError().equals(ProcessBuilder.Redirect.PIPE)) {
        builder.redirectError(toLog);
      }
      return new Child(name, Reaper.start(builder), log, logStart);
    } catch (IOException e) {
      throw new ClusterException("cannot start " + name + ": " + e.getMessage(), e);
    }
  }

  /** The start of a command line for a JVM like this one, set to start quickly and stay small. */
  public static List<String> java(String maxHeap) {
    return new ArrayList<>(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx" + maxHeap,
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1"));
  }

  /** Whether this JVM is ending, as on Ctrl-C, in which case a child's death is expected. */
  public static boolean isShuttingDown() {
    return Reaper.isClosing();
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public Path log() {
    return log;
  }

  /** What this process has written so far, without what earlier ones wrote to the same log. */
  public String output() {
    try (RandomAccessFile file = new RandomAccessFile(log.toFile(), "r")) {
      file.seek(logStart);
      return new String(Channels.newInputStream(file.getChannel()).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new ClusterException("cannot read " + log + ": " + e.getMessage(), e);
    }
  }

  /** Waits until the output contains the text. */
  public void awaitLine(String text, Duration limit) {
    await("print \"" + text + "\"", limit, () -> output().contains(text));
  }

  /** Waits for the condition, and fails with the end of the log if the process exits first. */
  public void await(String what, Duration limit, BooleanSupplier condition) {
    AtomicBoolean held = new AtomicBoolean();
    Waiting.until(
        limit,
        () -> {
          // Read before the condition is tested, so that a process's last output still counts.
          boolean ended = !isAlive();
          held.set(condition.getAsBoolean());
          return ended || held.get();
        });
    if (!held.get()) {
      throw failure(
          isAlive()
              ? "did not " + what + " in " + limit.toSeconds() + " s"
              : "exited with code " + process.exitValue() + " and did not " + what);
    }
  }

  /** Waits for the process to end by itself, and gives its exit code. */
  public int awaitExit(Duration limit) {
    try {
      if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
        throw failure("did not exit in " + limit.toSeconds() + " s");
      }
      return process.exitValue();
    } catch (InterruptedException e) {
      throw Waiting.interrupted(e);
    }
  }

  /** Waits for the process to end, and fails with the end of the log unless its code is 0. */
  public void awaitSuccess(Duration limit) {
    int code = awaitExit(limit);
    if (code != 0) {
      throw failure("exited with code " + code);
    }
  }

  /** kill -9. Returns when the process is gone. */
  public void kill() {
    Reaper.kill(process);
  }

  /** SIGTERM. Returns the exit code. */
  public int terminate() {
    process.destroy();
    return awaitExit(STOP_LIMIT);
  }

  /** SIGSTOP. */
  public void pause() {
    signal("STOP");
  }

  /** SIGCONT. */
  public void resume() {
    signal("CONT");
  }

  /** Sends a signal by its name, such as {@code INT}. */
  public void signal(String signal) {
    if (!isAlive()) {
      throw failure("is not running");
    }
    List<String> command = List.of("sh", "-c", "kill -s \"$0\" \"$1\"", signal, "" + pid());
    start("kill -" + signal + " of " + name, log, command).awaitSuccess(STOP_LIMIT);
  }

  @Override
  public void close() {
    kill();
  }

  private ClusterException failure(String what) {
    List<String> lines = output().lines().filter(line -> !line.startsWith("\tat ")).toList();
    List<String> tail = lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size());
    return new ClusterException(
        name + " " + what + ". The end of " + log + ":\n" + String.join("\n", tail));
  }
}
