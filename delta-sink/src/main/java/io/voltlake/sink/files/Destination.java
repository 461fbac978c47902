package io.voltlake.sink.files;

import io.voltlake.sink.commit.Sink;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;

/** Where an import goes: the sink, and each table's location for the record of finished files. */
public record Destination(Sink sink, Locations locations) {
  /** Finds the store at a stream's table. */
  public interface Locations {
    ObjectStore of(String stream) throws IOException;
  }
}
