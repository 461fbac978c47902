package io.voltlake.check.cli;

import io.voltlake.check.table.S3Access;
import io.voltlake.check.table.TableLocation;
import java.util.HashMap;
import java.util.Map;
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

  @Option(
      names = "--s3-instance-role",
      description =
          "Use the role of the EC2 instance, ECS task or EKS pod. Default:"
              + " VOLTLAKE_S3_INSTANCE_ROLE.")
  private boolean instanceRole;

  TableLocation locate(String uri) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    if (instanceRole) {
      environment.put("VOLTLAKE_S3_INSTANCE_ROLE", "true");
    }
    return TableLocation.of(uri, S3Access.from(environment).overriddenBy(endpoint, region));
  }
}
