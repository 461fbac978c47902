package io.voltlake.sink.commit;

import java.io.IOException;
import java.util.Optional;

/** One table's log, as one writer has read it. For one thread at a time. */
public interface TableLog {
  /** Where the table is, for messages. */
  String location();

  /** The table as last read, which reads it the first time; empty if it does not exist. */
  Optional<TableState> state() throws IOException;

  /** Reads what others have committed since. */
  void catchUp() throws IOException;

  /** Reads the table anew, which also finds commits whose entries have been cleaned up. */
  void reload() throws IOException;

  /** Writes the version after the one last read, unless someone else has. */
  Outcome commit(Change change) throws IOException;

  Ledger readLedger(long id) throws IOException;

  /** Makes a ledger durable, and returns the id by which a commit can point to it. */
  long writeLedger(Ledger ledger, long createdMillis) throws IOException;
}
