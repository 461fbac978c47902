package io.voltlake.check.cli;

import io.voltlake.check.table.S3Access;
import io.voltlake.check.table.TableLocation;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach a table in S3. */
final class S3Options {
  @Option(
      names = "--s3-endpoint",
      paramLabel = "URL",
      description = "The S3 server. Default: VOLTLAKE_S3_ENDPOINT, AWS_ENDPOINT_URL, or AWS.")
  private @Nullable String endpoint;

  @Option(
      names = "--s3-region",
      paramLabel = "NAME",
      description = "Default: VOLTLAKE_S3_REGION, AWS_REGION, or us-east-1.")
  private @Nullable String region;

  TableLocation locate(String uri) {
    return TableLocation.of(uri, S3Access.from(System.getenv()).overriddenBy(endpoint, region));
  }
}
