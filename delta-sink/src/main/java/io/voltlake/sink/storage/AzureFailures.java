package io.voltlake.sink.storage;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpResponse;
import java.io.IOException;
import java.util.Objects;

/**
 * Puts each failure in one line that names the cause and the setting to look at.
 *
 * @param credentials where the credentials come from
 */
record AzureFailures(String endpoint, String container, String credentials) {
  private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");
  private static final String ADDRESS = "the location's account, or BlobEndpoint";

  /** Azure's name for the error, or "" if the server did not answer as Azure does. */
  static String codeOf(HttpResponse reply) {
    return Objects.requireNonNullElse(reply.getHeaderValue(ERROR_CODE), "");
  }

  /**
   * A {@link StoreRefusal} if trying again cannot help. The SDK's own text is never passed on,
   * because it can quote a SAS token.
   */
  IOException explain(RuntimeException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof HttpResponseException error) {
        return answered(error.getResponse().getStatusCode(), codeOf(error.getResponse()));
      } else if (cause instanceof AzureIdentity.NoToken noToken) {
        return noToken;
      } else if (cause instanceof StoreRefusal) {
        return answered(200, "");
      } else if (cause instanceof IOException network) {
        return Connections.explain(network, endpoint, ADDRESS);
      } else if (cause instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
    }
    return new IOException(
        "the Azure SDK failed with %s. Check %s."
            .formatted(failure.getClass().getName(), credentials));
  }

  private IOException answered(int status, String code) {
    String answer = endpoint + " answered " + (code.isEmpty() ? "HTTP " + status : code);
    if (status >= 500 || status == 408 || status == 429 || code.equals("Md5Mismatch")) {
      return new IOException(answer + ". Check the account's health and load.");
    }
    if (code.equals("ContainerNotFound")) {
      return new StoreRefusal(
          "there is no container %s at %s. Create it, or mend lake.uri."
              .formatted(container, endpoint));
    }
    if (status == 401 || status == 403) {
      return new StoreRefusal(
          "%s. Check that %s is right, has not expired, and may read, write, list and delete"
                  .formatted(answer, credentials)
              + " blobs; then the account's firewall and this machine's clock.");
    }
    return new StoreRefusal(
        answer
            + (code.isEmpty()
                ? ", which is not what Azure would. Check " + ADDRESS + "."
                : ". Check the azure settings and the container's policies."));
  }
}
