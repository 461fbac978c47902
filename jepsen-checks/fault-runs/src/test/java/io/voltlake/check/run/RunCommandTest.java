package io.voltlake.check.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.voltlake.check.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--faults kill-nodes | Choose from kill-node, crash-cluster",
        "--faults kill-broker --route direct | needs --route kafka",
        "--route pigeon | direct or kafka",
        "--time soon | not a duration",
        "--rate 0 | at least 1",
        "--time 100h | lower --rate or --time",
        "--recheck . | not the folder of a finished run",
        "--seed 1 | not an empty folder"
      })
  void wrongUsageIsExplainedBeforeAnythingStarts(String arguments, String advice)
      throws IOException {
    Path kept = Files.createFile(dir.resolve("kept"));
    List<String> words = new ArrayList<>(List.of("run", "--dir", dir.toString()));
    words.addAll(List.of(arguments.split(" ")));
    StringWriter err = new StringWriter();

    int code =
        Main.execute(
            new PrintWriter(new StringWriter()),
            new PrintWriter(err),
            words.toArray(String[]::new));

    assertThat(code).isEqualTo(3);
    assertThat(err.toString()).contains(advice);
    assertThat(dir.toFile().listFiles()).containsExactly(kept.toFile());
  }
}
