package io.voltlake.sink.commit;

import java.io.IOException;

/** What became of one attempt to write a log entry. */
public sealed interface Outcome {
  /** The entry is durable and part of the table. */
  record Committed(long version) implements Outcome {}

  /** Another commit came first. Catch up, then plan again from what it now holds. */
  record Stale() implements Outcome {}

  /** The store gave no answer. The entry may exist, or appear later. */
  record Unknown(IOException cause) implements Outcome {}
}
