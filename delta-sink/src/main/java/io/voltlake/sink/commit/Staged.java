package io.voltlake.sink.commit;

import java.util.List;
import java.util.Optional;

/** Batches on their way to {@link Committer#publish}, perhaps with files that hold their rows. */
public final class Staged {
  private final List<Batch> batches;
  private final Optional<WrittenRows> written;

  Staged(List<Batch> batches, Optional<WrittenRows> written) {
    this.batches = batches;
    this.written = written;
  }

  /** Batches whose rows the commit itself will write. */
  public static Staged withoutFiles(List<Batch> batches) {
    return new Staged(batches, Optional.empty());
  }

  public List<Batch> batches() {
    return batches;
  }

  /** If present, it holds every row of the batches. */
  Optional<WrittenRows> written() {
    return written;
  }

  int rows() {
    return Math.toIntExact(batches.stream().mapToLong(Batch::rows).sum());
  }
}
