package io.voltlake.sink.commit;

import io.voltlake.connector.row.Block;
import io.voltlake.connector.row.Schema;
import java.util.Optional;

/** Keeps some columns' values out of a table. Every appended row passes through it. */
public interface Masking {
  /** Stores every value as it comes. */
  Masking NONE = new Masking() {};

  /** Why this process must not commit to the table at all, if so. */
  default Optional<String> whyRefused(TableDefinition table) {
    return Optional.empty();
  }

  /**
   * The table with a record of the columns that are masked from now on, but already hold values.
   */
  default TableDefinition begin(TableDefinition table, Ledger ledger) {
    return table;
  }

  /** The table with what it must record about rows of these columns, unless they are refused. */
  default TableDefinition admit(TableDefinition table, Schema arriving) throws Refusal {
    return table;
  }

  /** The columns as they are stored. */
  default Schema mask(Schema arriving) {
    return arriving;
  }

  /** The rows as they are stored. */
  default Block mask(Block arriving) {
    return arriving;
  }
}
