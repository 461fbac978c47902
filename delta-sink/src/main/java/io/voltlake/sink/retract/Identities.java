package io.voltlake.sink.retract;

import java.io.IOException;

/** The identities of the rows in one version of a table. They come in no order. */
interface Identities {
  /** Receives one identity. */
  interface Visitor {
    void visit(long partition, long sequence, long micros);
  }

  void scan(Visitor visitor) throws IOException;

  /** Visits at least those of one partition from one sequence number to another. */
  void scan(long partition, long from, long to, Visitor visitor) throws IOException;
}
