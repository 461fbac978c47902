package io.voltlake.check.run;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.voltlake.check.bank.Books;
import io.voltlake.check.report.Chronicle;
import io.voltlake.check.report.HtmlReport;
import io.voltlake.check.report.RunResult;
import io.voltlake.check.report.Summary;
import io.voltlake.check.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Where a run keeps its evidence and its verdict. */
record RunFolder(Path root) {
  private static final ObjectMapper JSON = new ObjectMapper();

  Path history(Workload workload) {
    return root.resolve("history-" + workload.stream() + ".edn");
  }

  Path witness() {
    return root.resolve("witness");
  }

  Path networkLog() {
    return root.resolve("network.log");
  }

  Path report() {
    return root.resolve("report.html");
  }

  Path chronicle() {
    return root.resolve("chronicle.json");
  }

  void save(Chronicle chronicle) throws IOException {
    JSON.writeValue(chronicle().toFile(), chronicle);
  }

  Chronicle readChronicle() throws IOException {
    return JSON.readValue(chronicle().toFile(), Chronicle.class);
  }

  /** Whether the run was of the bank. */
  boolean hasBank() {
    return Files.exists(history(Workload.BANK));
  }

  void save(Books books) throws IOException {
    JSON.writeValue(books().toFile(), books);
  }

  /** Empty unless a bank run came to its end. */
  Optional<Books> readBooks() throws IOException {
    return Files.exists(books())
        ? Optional.of(JSON.readValue(books().toFile(), Books.class))
        : Optional.empty();
  }

  private Path books() {
    return root.resolve("books.json");
  }

  void save(RunResult result) throws IOException {
    Files.writeString(root.resolve("verdict.json"), Summary.json(result).toPrettyString() + "\n");
    Files.writeString(report(), HtmlReport.of(result));
  }
}
