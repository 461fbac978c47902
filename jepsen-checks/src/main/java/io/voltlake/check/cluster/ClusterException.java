package io.voltlake.check.cluster;

/** A server could not be fetched, started or reached. The message is fit to show to the user. */
public final class ClusterException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ClusterException(String message) {
    super(message);
  }

  public ClusterException(String message, Throwable cause) {
    super(message, cause);
  }
}
