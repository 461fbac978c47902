package io.voltlake.check.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChildTest {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  @TempDir Path dir;

  @Test
  void aLineOfAnEarlierLifeDoesNotCount() {
    shell("echo ready").awaitSuccess(LIMIT);
    Child second = shell("echo out of disk; exit 7");
    assertThatThrownBy(() -> second.awaitLine("ready", LIMIT))
        .hasMessageContainingAll("exited with code 7", "out of disk");
  }

  @Test
  void terminateLetsTheProcessFinish() {
    try (Child child = shell("trap 'exit 5' TERM; echo ready; while :; do sleep 0.1; done")) {
      child.awaitLine("ready", LIMIT);
      assertThat(child.terminate()).isEqualTo(5);
    }
  }

  @Test
  void aPausedProcessStopsUntilItIsResumed() {
    try (Child child = shell("exec cat")) {
      child.pause();
      await().atMost(LIMIT).until(() -> state(child.pid()).startsWith("T"));
      child.resume();
      await().atMost(LIMIT).until(() -> state(child.pid()).startsWith("S"));
    }
  }

  @Test
  void aMissingProgramIsNamed() {
    assertThatThrownBy(() -> Child.start("the tool", dir.resolve("log"), List.of("no-such-tool")))
        .hasMessageContainingAll("cannot start the tool", "no-such-tool");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "KILL"})
  void aPausedChildEndsWithItsParent(String signal) {
    List<String> command = Child.java("64m");
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Parent.class.getName(), dir.resolve("child.log").toString()));
    try (Child parent = Child.start("the parent", dir.resolve("parent.log"), command)) {
      parent.awaitLine(" started", LIMIT);
      long child = Long.parseLong(parent.output().replaceAll("(?s).*pid (\\d+) started.*", "$1"));
      assertThat(state(child)).isNotEmpty();
      parent.signal(signal);
      await().atMost(LIMIT).until(() -> state(child).matches("|Z.*"));
    }
  }

  static final class Parent {
    public static void main(String[] args) throws IOException {
      Child child = Child.start("sleep", Path.of(args[0]), List.of("sleep", "600"));
      child.pause();
      System.out.println("pid " + child.pid() + " started");
      System.in.read();
    }
  }

  private Child shell(String script) {
    return Child.start("the script", dir.resolve("log"), List.of("sh", "-c", script));
  }

  private String state(long pid) {
    Child ps =
        Child.start("ps", dir.resolve("ps.log"), List.of("ps", "-o", "stat=", "-p", "" + pid));
    ps.awaitExit(LIMIT);
    return ps.output().strip();
  }
}
