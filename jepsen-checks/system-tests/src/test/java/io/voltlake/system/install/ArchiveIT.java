package io.voltlake.system.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.cluster.Child;
import io.voltlake.check.cluster.Installation;
import io.voltlake.check.cluster.Ports;
import io.voltlake.check.table.DeltaTable;
import io.voltlake.system.Finished;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked away from the checkout, with neither Maven nor the JDK's tools. */
class ArchiveIT {
  /** Hides the modules that only a JDK has. */
  private static final String JRE =
      "--limit-modules java.se,jdk.charsets,jdk.crypto.ec,jdk.httpserver,jdk.management,"
          + "jdk.security.auth,jdk.unsupported";

  @TempDir static Path dir;
  private static Path home;

  @BeforeAll
  static void unpack() throws IOException {
    Path layout = dir.resolve("voltlake-test");
    Finished.run("sh", Installation.home() + "/src/archive/assemble.sh", layout.toString())
        .success();
    Path archive = dir.resolve("voltlake-test.tar.gz");
    Path opt = Files.createDirectory(dir.resolve("my programs"));
    Finished.run("tar", "-xzf", archive.toString(), "-C", opt.toString()).success();
    Finished.run("rm", "-r", layout.toString()).success();
    home = opt.resolve("voltlake-test");
  }

  @Test
  void holdsWhatAnOperatorNeedsOnceAndNoVoltdbServer() throws IOException {
    assertThat(
            Stream.of(
                "connector/voltlake-connector.jar",
                "connect/voltlake/voltlake-sink.jar",
                "examples/voltlake.properties",
                "systemd/voltlake.service",
                "monitoring/alerts.yml",
                "docs/licences.md",
                "LICENSE"))
        .allMatch(name -> Files.isRegularFile(home.resolve(name)));
    assertThat(
            Files.isSameFile(
                home.resolve("lib/sink/hadoop-client-api.jar"),
                home.resolve("lib/check/hadoop-client-api.jar")))
        .isTrue();
    try (Stream<Path> files = Files.walk(home)) {
      for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).toList()) {
        try (JarFile classes = new JarFile(jar.toFile())) {
          assertThat(classes.getEntry("org/voltdb/RealVoltDB.class")).as("%s", jar).isNull();
        }
      }
    }
  }

  @Test
  void runsTheDaemonPastItsCheckpointsThenTheImporterAndTheChecker() throws IOException {
    Path table = dir.resolve("the lake/orders");
    String lake = "--set=lake.uri=" + table.getParent();
    String address = "127.0.0.1:" + Ports.free();
    ProcessBuilder run =
        command(
            "voltlake", "run", lake, "--set=listen=" + address, "--set=admin.listen=127.0.0.1:0");
    try (Child daemon = Child.start("the daemon", dir.resolve("daemon.log"), run)) {
      daemon.awaitLine("Writer of", Duration.ofMinutes(2));
      for (int id = 1; id <= 120; id++) {
        new Exports(address).send("ORDERS", id, id, 0);
      }
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> Files.exists(table.resolve("_delta_log/_last_checkpoint")));
      assertThat(daemon.terminate()).isZero();
      assertThat(daemon.output().lines())
          .allMatch(line -> line.contains(" INFO ") || line.contains("flush interval"));
    }

    Path ddl =
        Files.writeString(
            dir.resolve("schema.sql"), "CREATE STREAM orders EXPORT TO TARGET files (id INTEGER);");
    Path csv =
        Files.writeString(
            dir.resolve("site-1-ORDERS-20260101000000.csv"),
            "121,%d,121,0,0,1,121\n".formatted(System.currentTimeMillis() * 1000));
    Finished.run(command("voltlake", "import", csv.toString(), lake, "--set=schema.ddl=" + ddl))
        .success();
    Finished audit =
        Finished.run(command("voltlake-check", "audit", "--json", "--table", table.toString()));

    assertThat(new ObjectMapper().readTree(audit.success()).get("valid").asText())
        .isEqualTo("true");
    assertThat(audit.err()).doesNotContain("WARN");
    assertThat(DeltaTable.open(table).longs("id"))
        .isEqualTo(LongStream.rangeClosed(1, 121).boxed().toList());
  }

  @Test
  void startsFromPreparedClassesUnlessTheyAreDamagedOrTheUserChooses() throws IOException {
    Path plain = dir.resolve("plain");
    Finished.run("cp", "-Rl", home.toString(), plain.toString()).success();
    ProcessBuilder prepare = command(plain, "voltlake", "prepare");
    prepare.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    prepare.environment().put("VOLTLAKE_LAKE_URI", dir.resolve("untouched").toString());
    assertThat(Finished.run(prepare)).returns(0, Finished::code).returns("", Finished::err);
    assertThat(dir.resolve("untouched")).doesNotExist();
    Path classes;
    try (Stream<Path> files = Files.list(plain.resolve("lib/sink"))) {
      classes = files.filter(file -> file.toString().endsWith(".jsa")).findAny().orElseThrow();
    }

    assertThat(sourceOfMain(plain, "")).startsWith("shared objects file");
    assertThat(sourceOfMain(plain, "-Xshare:auto")).endsWith("voltlake-sink.jar");

    byte[] damaged = Files.readAllBytes(classes);
    damaged[damaged.length / 2] ^= 1;
    Files.delete(classes);
    Files.write(classes, damaged);
    assertThat(sourceOfMain(plain, "")).endsWith("voltlake-sink.jar");
  }

  @Test
  void saysWhenAnOlderJavaCouldNotUsePreparedClasses() throws IOException {
    Path jdk = Files.createDirectories(dir.resolve("jdk/bin")).getParent();
    assertThat(Files.createFile(jdk.resolve("bin/java")).toFile().setExecutable(true)).isTrue();
    Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"17.0.15\"\n");
    ProcessBuilder prepare = command("voltlake", "prepare");
    prepare.environment().put("JAVA_HOME", jdk.toString());

    assertThat(Finished.run(prepare))
        .returns(1, Finished::code)
        .satisfies(run -> assertThat(run.err()).contains("a path with no space"));
  }

  private static String sourceOfMain(Path root, String options) throws IOException {
    ProcessBuilder version = command(root, "voltlake", "--version");
    version.environment().put("JAVA_OPTS", "-Xlog:class+load " + options);
    Finished run = Finished.run(version);
    assertThat(run.err()).isEmpty();
    return run.success().split("cli\\.Main source: ")[1].lines().findFirst().orElseThrow();
  }

  private static ProcessBuilder command(String launcher, String... arguments) throws IOException {
    return command(home, launcher, arguments);
  }

  private static ProcessBuilder command(Path root, String launcher, String... arguments)
      throws IOException {
    Path tools = Files.createDirectories(dir.resolve("tools"));
    for (String tool : List.of("basename", "dirname", "readlink", "sed", "uname")) {
      Finished.run("sh", "-c", "cp \"$(command -v $0)\" \"$1\"", tool, tools.toString()).success();
    }
    ProcessBuilder builder = new ProcessBuilder(root.resolve("bin").resolve(launcher).toString());
    builder.command().addAll(List.of(arguments));
    builder.environment().clear();
    builder.environment().put("PATH", tools.toString());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 " + JRE);
    return builder.directory(dir.toFile());
  }
}
