package io.voltlake.sink.cli;

import io.voltlake.sink.lake.Lake;
import io.voltlake.sink.privacy.Rehash;
import java.io.IOException;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "hash",
    description =
        "Hashes the values that were stored in clear before columns.hash named their column. The daemon keeps running.")
final class HashCommand extends LakeCommand {

  @Parameters(paramLabel = "STREAM", description = "The stream.")
  private String stream;

  @Option(
      names = "--purge",
      description = "Also deletes the history, which holds the clear values.")
  private boolean purge;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = out();
    try (Lake lake = Lake.guest(options.load())) {
      Rehash rehash = new Rehash(lake, stream);
      out.println(
          "Rewrote "
              + rehash.run()
              + " files. No row of "
              + stream
              + " holds a hashed column in clear.");
      out.println(
          purge
              ? "Purged " + rehash.purge() + " old files and log entries."
              : "Old files and the log hold the clear values until their retention ends; --purge deletes them now.");
      out.println(
          "Out of reach: old versions in a versioned bucket, backups, Kafka and the exporter's files.");
    }
    return 0;
  }
}
