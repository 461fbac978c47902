package io.voltlake.sink.commit;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The identities of a stream's erased rows, as of some moment. Safe for any thread. */
public record ErasedRows(List<DataFile> files, DataFiles reader) {
  /** Gives out blocks of {@link IdentityRange#COLUMNS}: at least those that are wanted. */
  public void read(Predicate<IdentityRange> wanted, DataFiles.BlockConsumer consumer)
      throws IOException {
    for (DataFile file : files) {
      if (wanted.test(file.identities())) {
        reader.read(file, IdentityRange.COLUMNS, wanted, consumer);
      }
    }
  }

  /** A row's identity. */
  public record Identity(long partition, long sequence, long micros) {}

  /** At least the identities that are wanted, in memory. */
  public Set<Identity> load(Predicate<IdentityRange> wanted) throws IOException {
    Set<Identity> found = new HashSet<>();
    read(
        wanted,
        block -> {
          for (int row = 0; row < block.rows(); row++) {
            found.add(
                new Identity(
                    block.column(0).getLong(row),
                    block.column(1).getLong(row),
                    block.column(2).getLong(row)));
          }
        });
    return found;
  }
}
