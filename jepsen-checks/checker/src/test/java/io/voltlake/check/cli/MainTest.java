package io.voltlake.check.cli;

import static io.voltlake.check.table.TableFixture.inserts;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.table.TableFixture;
import io.voltlake.check.table.TableFixture.Row;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
  @TempDir Path directory;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @ParameterizedTest
  @CsvSource({"1 2, 0, true, 0", "1, 1, false, 1", ", 2, '\"unknown\"', 0"})
  void givesTheVerdictAsJsonAndAsItsExitCode(String exported, int code, String valid, int lost)
      throws IOException {
    String read = exported == null ? "" : "{:type :ok :f :export-read :value [" + exported + "]}";

    assertThat(run("history", history("1 2", "1 2", read), "--json")).isEqualTo(code);
    assertThat(out.toString()).startsWith("{\"valid\":" + valid + ",\"lost\":" + lost + ",");
  }

  @ParameterizedTest
  @CsvSource({
    "'', Missing required subcommand",
    "histroy, history",
    "history, FILE",
    "history DIR/absent, absent",
    "history DIR, directory",
    "history DIR/h --table DIR, --key",
    "audit --table DIR, is not a Delta table",
    "audit --table gs://lake/orders, Give a directory",
    "audit --table DIR --volt localhost, --source",
    "audit --table DIR --volt localhost --source t;x --key id, is not the name of a table",
    "audit --table DIR --volt localhost --source t --key id --wait soon, is not a duration"
  })
  void endsWithThreeAndOneMessageOnWrongUsage(String line, String message) {
    String[] arguments =
        line.isEmpty() ? new String[0] : line.replace("DIR", directory.toString()).split(" ");

    assertThat(run(arguments)).isEqualTo(3);
    assertThat(err.toString()).contains(message).doesNotContain("\tat ");
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void takesTheExportReadFromATable() throws IOException {
    TableFixture table = new TableFixture(directory.resolve("orders"));
    table.append(inserts(1, 4));
    table.append(inserts(2, 2));

    JsonNode verdict = judge(history("[1 \"row 1\"] 2 [3 \"other\"] 5", "1 2 3 5", ""), table);

    assertThat(verdict.get("ids").toString())
        .isEqualTo("{\"lost\":[5],\"phantom\":[4],\"duplicate\":[2],\"corrupt\":[3],\"torn\":[1]}");
  }

  @Test
  void replaysAnImplicitStream() throws IOException {
    TableFixture table = new TableFixture(directory.resolve("orders"));
    table.append(inserts(1, 4));
    table.append(
        List.of(
            new Row(0, 5, 5, 3, 1, "row 1"),
            new Row(0, 6, 4, 4, 1, "updated, with a timestamp that falls"),
            new Row(0, 7, 7, 2, 2, "row 2"),
            new Row(0, 8, 8, 3, 3, "row 3"),
            new Row(0, 9, 8, 4, 30, "row 3"),
            new Row(0, 10, 10, 2, 4, "row 4"),
            new Row(0, 11, 11, 1, 4, "again")));
    String stored = "[1 \"updated, with a timestamp that falls\"] 4 30";

    assertThat(judge(history("[1 \"row 1\"] 2 3 4", stored, ""), table).get("valid").toString())
        .isEqualTo("true");
    assertThat(judge(history("1 2 3 4", "[1 \"row 1\"] 2 4", ""), table).get("ids").toString())
        .isEqualTo("{\"lost\":[2],\"phantom\":[30],\"duplicate\":[],\"corrupt\":[1],\"torn\":[]}");
  }

  @Test
  void auditsWithProgressOnStandardErrorUnlessQuiet() throws IOException {
    TableFixture table = new TableFixture(directory);
    table.append(inserts(1, 3));

    assertThat(run("audit", "--table", directory.toString(), "--quiet")).isZero();
    assertThat(err.toString()).isEmpty();
    assertThat(out.toString()).startsWith("valid\n").contains("3 rows in 1 files");

    table.append(inserts(5, 5));
    assertThat(run("audit", "--table", directory.toString(), "--json")).isEqualTo(1);
    assertThat(err.toString()).contains("Reading the table");
    assertThat(out.toString()).startsWith("{\"valid\":false,\"lost\":1,").contains("\"gaps\":1");
  }

  private JsonNode judge(String history, TableFixture table) throws IOException {
    String uri = table.directory().toString();
    run("history", history, "--table", uri, "--key", "ID", "--payload", "label", "--json");
    return new ObjectMapper().readTree(out.toString());
  }

  private String history(String written, String stored, String more) throws IOException {
    String text =
        "{:type :ok :f :write :value [%s]}\n{:type :ok :f :db-read :value [%s]}\n%s"
            .formatted(written, stored, more);
    return Files.writeString(directory.resolve("history.edn"), text).toString();
  }

  private int run(String... arguments) {
    out.getBuffer().setLength(0);
    return Main.execute(new PrintWriter(out), new PrintWriter(err), arguments);
  }
}
