package io.voltlake.system.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.Installation;
import io.voltlake.system.Finished;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launchers in a small checkout, where a script stands in for Maven and counts the builds. */
class LauncherIT {
  private static final List<String> MODULES =
      List.of(
          "export-connector",
          "delta-sink",
          "jepsen-checks/checker",
          "jepsen-checks/testbed",
          "jepsen-checks/fault-runs",
          "jepsen-checks/benchmark");
  private static final String MAVEN =
      """
      #!/bin/sh
      echo build >>builds
      for module in export-connector delta-sink jepsen-checks/*; do
        mkdir -p $module/target/lib
        cp "$BUILT/$module"/target/voltlake-*.jar $module/target/
        printf META-INF/maven/ >>"$(echo $module/target/voltlake-*.jar)"
      done
      [ ! -e broken ] || { echo 'cannot find symbol'; exit 1; }
      while [ -e slow ]; do sleep 0.1; done
      cp "$BUILT"/delta-sink/target/lib/*.jar delta-sink/target/lib/
      """;

  @TempDir Path dir;
  private Path checkout;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = Files.createDirectories(dir.resolve("a check*out/deploy")).getParent();
    Finished.run("cp", "-R", Installation.home() + "/bin", checkout + "/deploy/").success();
    Files.createFile(checkout.resolve("pom.xml"));
    Files.createFile(checkout.resolve("deploy/pom.xml"));
    for (String module : MODULES) {
      Files.createDirectories(checkout.resolve(module + "/src/main"));
      Files.createFile(checkout.resolve(module + "/pom.xml"));
    }
    assertThat(Files.writeString(dir.resolve("mvn"), MAVEN).toFile().setExecutable(true)).isTrue();
    Path link =
        Files.createSymbolicLink(
            dir.resolve("a link"), dir.relativize(checkout.resolve("deploy/bin/voltlake")));
    Files.createSymbolicLink(dir.resolve("voltlake"), link);
  }

  @Test
  void buildsOnFirstUseAndAgainOnlyWhenSourcesChange() throws IOException {
    assertThat(Finished.run(version()).success()).startsWith("voltlake ").hasLineCount(1);
    assertThat(Finished.run(version()).err()).isEmpty();
    assertThat(builds()).isEqualTo(1);

    Path dropped = Files.createFile(checkout.resolve("delta-sink/target/lib/dropped.jar"));
    Files.setLastModifiedTime(
        checkout.resolve("export-connector/target/voltlake-connector.jar"), FileTime.fromMillis(0));
    Finished.run(version()).success();

    assertThat(builds()).isEqualTo(2);
    assertThat(dropped).doesNotExist();
  }

  @Test
  void aSecondLauncherWaitsForTheFirstOnesBuild() throws IOException {
    Path slow = Files.createFile(checkout.resolve("slow"));
    Duration limit = Duration.ofMinutes(2);
    try (Child first = Child.start("the first", dir.resolve("first.log"), version())) {
      first.await(
          "make the jars",
          limit,
          () ->
              Files.exists(checkout.resolve("jepsen-checks/testbed/target/voltlake-testbed.jar")));
      try (Child second = Child.start("the second", dir.resolve("second.log"), version())) {
        second.awaitLine("waiting for another launcher", limit);
        Files.delete(slow);
        second.awaitSuccess(limit);
      }
      first.awaitSuccess(limit);
    }
    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void aFailedBuildIsShownAndNeverRun() throws IOException {
    Path broken = Files.createFile(checkout.resolve("broken"));
    Finished failed = Finished.run(version());
    assertThat(failed.code()).isEqualTo(1);
    assertThat(failed.err()).contains("cannot find symbol", "the build failed");

    Files.delete(broken);
    Finished.run(version()).success();
  }

  @Test
  void saysWhatIsWrongWithJavaAndTheCheckerDoesNotCallItAVerdict() throws IOException {
    Path old = Files.createDirectories(dir.resolve("old jdk/bin")).getParent();
    ProcessBuilder checker = Installation.command("voltlake-check", List.of("--help"));
    checker.environment().put("JAVA_HOME", old.toString());
    assertThat(Finished.run(checker).err()).contains("JAVA_HOME", "has no bin/java");

    assertThat(Files.createFile(old.resolve("bin/java")).toFile().setExecutable(true)).isTrue();
    Files.writeString(old.resolve("release"), "JAVA_VERSION=\"1.8.0_402\"\n");
    assertThat(Finished.run(checker))
        .returns(3, Finished::code)
        .satisfies(run -> assertThat(run.err()).contains("is Java 8"));
  }

  @Test
  void javaOptsMayChooseTheHeapAndTheCollector() {
    ProcessBuilder launcher = Installation.command("voltlake", List.of("--version"));
    launcher.environment().put("JAVA_OPTS", "-Xms300m -XX:+UseG1GC -Xlog:gc:stderr");

    assertThat(Finished.run(launcher).err()).contains("Using G1").doesNotContain("Error");
  }

  @Test
  void opensPathsThatAreNotAsciiInTheCLocale() {
    ProcessBuilder launcher = Installation.command("voltlake", List.of());
    String script = "exec \"$0\" validate --set \"lake.uri=$1/$(printf 'caf\\303\\251')\"";
    launcher.command("sh", "-c", script, launcher.command().get(0), dir.toString());
    launcher.environment().put("LC_ALL", "C");

    assertThat(Finished.run(launcher).success()).contains("caf\u00e9 can be written");
    Finished.run("sh", "-c", "rm -r \"$0\"/caf*", dir.toString()).success();
  }

  private ProcessBuilder version() {
    ProcessBuilder launcher =
        Installation.command("voltlake", List.of()).command(dir + "/voltlake", "--version");
    launcher.environment().put("BUILT", String.valueOf(Installation.home().getParent()));
    launcher.environment().put("PATH", dir + ":" + System.getenv("PATH"));
    return launcher;
  }

  private int builds() throws IOException {
    return Files.readAllLines(checkout.resolve("builds")).size();
  }
}
